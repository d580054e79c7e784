#include "game_wire.h"
#include "opening.h"
#include "vectors.h"

#include <unistd.h>

static void assert_option_refused(const char *game, const char *name, const char *value,
                                  const char *code) {
    struct game_options options, before;
    struct game_error error;
    game_options_preset(named(game), &options);
    before = options;
    assert_false(game_option_set(named(game), &options, name, value, &error));
    assert_string_equal(error.code, code);
    assert_memory_equal(&options, &before, sizeof options);
}

static void bad_options_change_nothing(void **unused) {
    (void)unused;
    const char *targets[] = {"0", "286", "", "-1", "1x", "1.5", "18446744073709551626"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_option_refused("sboard", "target", targets[i], "bad_option");
    assert_option_refused("garden", "tick", "60001", "bad_option");
    assert_option_refused("graze", "target", "10", "bad_option");
    assert_option_refused("sboard", "opening", "x..", "bad_opening");
    char board[101] = "";
    memset(board, 'x', 100);
    assert_option_refused("sboard", "opening", board, "bad_opening");
    memset(board, '.', 50);
    board[70] = 'o';
    assert_option_refused("sboard", "opening", board, "bad_opening");
}

static void options_cross_the_wire_unchanged(void **unused) {
    (void)unused;
    const struct game *sboard = named("sboard");
    struct arena arena = {0};
    struct game_options sent, received;
    Meadow__Option **list;
    game_options_preset(sboard, &sent);
    assert_int_equal(game_options_to_wire(&arena, sboard, &sent, &list), 1);
    assert_string_equal(list[0]->value, "10");
    assert_true(game_option_set(sboard, &sent, "target", "285", NULL));
    game_options_add_cell(&sent, 99);
    assert_int_equal(game_options_to_wire(&arena, sboard, &sent, &list), 2);
    assert_true(game_options_from_wire(sboard, list, 2, &received, NULL));
    assert_memory_equal(&sent, &received, sizeof sent);
    arena_free(&arena);
}

static void a_tick_is_an_empty_move_by_no_player(void **unused) {
    (void)unused;
    const struct game *garden = named("garden");
    struct game_state state = started(garden, NULL, NULL);
    for (uint32_t row = 0; row < 5; row++)
        assert_true(game_play_wire(garden, &state, row < 4 ? "0" : "1", 1 + row % 2, NULL));
    assert_false(game_play_wire(garden, &state, "2", 0, NULL));
    assert_false(game_play_wire(garden, &state, "", 1, NULL));
    assert_false(game_play_wire(garden, &state, "", UINT32_MAX, NULL));
    for (int round = 0; round < 3; round++)
        assert_true(game_play_wire(garden, &state, "", 0, NULL));
    assert_string_equal(state.reason, "bloomed");
}

static void the_example_opening_leaves_four_squares_at_6_3(void **unused) {
    (void)unused;
    const struct game *sboard = named("sboard");
    char value[GAME_COMPACT_SIZE], error[TEXT_PROBLEM_SIZE];
    assert_true(
        opening_read(sboard, TEST_DATA "/vectors/sboard-example.txt", value, NULL, NULL, error));
    struct game_state state = started(sboard, "opening", value);
    struct game_grid grid;
    play_all(sboard, &state, "63");
    assert_int_equal(state.scores[0], 4);
    game_grid(sboard, &state, &grid);
    assert_int_equal(grid.box_count, 4);
    for (int i = 0; i < 4; i++) {
        struct game_box box = grid.boxes[i];
        assert_int_equal(box.bottom - box.top, box.right - box.left);
        assert_false(grid.cells[box.top * 10 + box.left].empty);
        assert_true(grid.cells[box.bottom * 10 + box.right].marks & GAME_MARK_SCORED);
    }
}

struct outcome {
    bool good;
    size_t warnings;
    char value[GAME_COMPACT_SIZE], message[TEXT_PROBLEM_SIZE]; /* The error or last warning. */
};

static void note_warning(void *context, const char *warning) {
    struct outcome *outcome = context;
    outcome->warnings++;
    snprintf(outcome->message, sizeof outcome->message, "%s", warning);
}

static struct outcome open_text(const char *text) {
    char path[] = "/tmp/meadow-opening-XXXXXX";
    struct outcome outcome = {0};
    int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
    outcome.good =
        opening_read(named("sboard"), path, outcome.value, note_warning, &outcome, outcome.message);
    unlink(path);
    if (*outcome.message) assert_memory_equal(outcome.message, path, strlen(path));
    return outcome;
}

static void placements_are_read_as_people_write_them(void **unused) {
    (void)unused;
    const char *files[] = {"0 1\n2 3\n", "\xef\xbb\xbf\x30,1\r\n\r\n2;3",
                           "My opening\rrow,col\r0\t1\r  2 , 3  \r",
                           "# first\n+0 01 # why\n# second\n2\xc2\xa0\x33\n"};
    char expected[101] = "";
    memset(expected, '.', 100);
    expected[1] = expected[23] = 'x';
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct outcome outcome = open_text(files[i]);
        assert_true(outcome.good);
        assert_string_equal(outcome.value, expected);
        assert_int_equal(outcome.warnings, 0);
    }
}

static void placements_are_read_as_spreadsheets_and_programs_save_them(void **unused) {
    (void)unused;
    const char *files[] = {
        "\"0\",\"1\"\n\"2\",\"3\"\n",
        "\"row\";\"col\"\r\n\"0\";\"1\"\r\n\"2\";\"3\"\r\n",
        "\"0,1\"\n\"2 3\"\n",
        "0,1,\n2,3,,\n",
        ",\n0,1\n;;\n\"\",\"\"\n2,3\n,\n",
        "0.0,1.0\n2.,3.00\n",
        "0.000e+00 1.000e+00\n2.00E+00 3.00E+00\n",
        ",,0,1\n,,2,3\n",
        ",row,col\n0,0,1\n1,2,3\n",
        "note,Row (0-9),Column (0-9),colour\n\"first, of 2\",0,1,red\n,2,3\n",
        "id\trow_index\tcol_index\nfirst one\t0\t1\nnext\t2\t3\n",
        "```\n0 1\n2 3\n```\n",
        "Opening 1\nSpring, 2030\n#4,4\n# 5,5\n#TODO! more\n0,\t1\n2\t\t3 #N/A\n",
        "# column 3, row 4 are empty\n0 1\n2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct outcome outcome = open_text(files[i]);
        if (!outcome.good || outcome.warnings) fail_msg("%zu: %s", i, outcome.message);
        assert_memory_equal(outcome.value, ".x.....................x", 24);
        assert_int_equal(strspn(outcome.value + 24, "."), 76);
    }
}

static void a_header_says_which_number_is_the_row(void **unused) {
    (void)unused;
    const char *files[] = {"col,row\n1,0\n", "Mine\nColumn Row\n1 0\n", "# col,row\n1,0\n",
                           "\"c\",\"note\",\"r\"\n1,,0\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct outcome outcome = open_text(files[i]);
        assert_true(outcome.good);
        assert_memory_equal(outcome.value, ".x..........", 12);
    }
}

static void skipped_cells_get_a_bounded_number_of_warnings(void **unused) {
    (void)unused;
    struct outcome outcome = open_text("-1 0\n0 10\n4294967296 1\n0 0\n0 0\n");
    assert_true(outcome.good);
    assert_int_equal(outcome.warnings, 4);
    assert_non_null(strstr(outcome.message, "line 5: 0 0 is already taken"));
    assert_int_equal(strspn(outcome.value + 1, "."), 99);
    char many[201] = "";
    for (size_t i = 0; i < 200; i++) many[i] = "1 1\n"[i % 4];
    outcome = open_text(many);
    assert_int_equal(outcome.warnings, OPENING_MAX_WARNINGS + 1);
    assert_non_null(strstr(outcome.message, "39 more lines"));
}

static void a_file_that_may_not_mean_what_it_gives_gets_a_warning(void **unused) {
    (void)unused;
    const char *cases[][2] = {{"row,col\nNaN,1\n2,3\n", "line 2: looks like a damaged pair"},
                              {"Column; Row\n2;3\n", "line 1: puts the column first"},
                              {"2,3\n#DIV/0!,1\n", "line 2: looks like a damaged pair"},
                              {"n/a 1\n2 3\n", "line 1: looks like a damaged pair"},
                              {"", "places no tokens"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = open_text(cases[i][0]);
        assert_true(outcome.good);
        assert_int_equal(outcome.warnings, 1);
        assert_non_null(strstr(outcome.message, cases[i][1]));
    }
}

static void a_bad_placements_file_is_refused_at_its_line(void **unused) {
    (void)unused;
    char full[401];
    for (int i = 0; i < 100; i++) sprintf(full + 4 * i, "%d %d\n", i / 10, i % 10);
    const char *cases[][2] = {
        {"1 1\n2 x\n", "line 2: expected"},
        {"23\n", "line 1: has one number"},
        {"1 1\r\rend\r", "line 3: expected"},
        {"1 2 3\n", "line 1: has more"},
        {"1.5 2\n", "line 1: expected"},
        {"1 2.5\n", "line 1: expected"},
        {"1-2\n", "line 1: expected"},
        {"1,,2\n", "line 1: expected"},
        {"\nrow col\n", "line 2: was taken for"},
        {full, "fills the board"},
        {"\uff12 \uff13\n1 1\n", "line 1: expected"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = open_text(cases[i][0]);
        assert_false(outcome.good);
        if (!strstr(outcome.message, cases[i][1])) fail_msg("%s", outcome.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_change_nothing),
        cmocka_unit_test(options_cross_the_wire_unchanged),
        cmocka_unit_test(a_tick_is_an_empty_move_by_no_player),
        cmocka_unit_test(the_example_opening_leaves_four_squares_at_6_3),
        cmocka_unit_test(placements_are_read_as_people_write_them),
        cmocka_unit_test(placements_are_read_as_spreadsheets_and_programs_save_them),
        cmocka_unit_test(a_header_says_which_number_is_the_row),
        cmocka_unit_test(skipped_cells_get_a_bounded_number_of_warnings),
        cmocka_unit_test(a_file_that_may_not_mean_what_it_gives_gets_a_warning),
        cmocka_unit_test(a_bad_placements_file_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
