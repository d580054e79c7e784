#include "vectors.h"

static void check_graze_game(char **fields) {
    const struct game *graze = named("graze");
    struct game_state state = started(graze, NULL, NULL);
    play_all(graze, &state, fields[0]);
    assert_board(graze, &state, fields[1]);
    assert_int_equal(state.winner, vector_winner(fields[2]));
    assert_string_equal(state.reason, fields[3]);
    int tokens[3] = {0};
    for (const char *at = fields[1]; *at; at++) tokens[*at - '0']++;
    assert_int_equal(state.scores[0], tokens[1]);
    assert_int_equal(state.scores[1], tokens[2]);
}

static void graze_games_end_as_known(void **unused) {
    (void)unused;
    for_each_vector("graze-games.txt", 45, check_graze_game);
}

/* The distinct Graze positions after some number of moves, and how many ways lead to each. */
static struct reached {
    struct game_state state;
    uint64_t ways;
} * layer;
static size_t layer_size;

static void check_next_graze_layer(char **fields) {
    enum { MAX_LAYER = 200000 };
    const struct game *graze = named("graze");
    struct reached *next = allocate(MAX_LAYER * sizeof *next);
    uint32_t *slots = allocate(GRAZE_BOARDS * sizeof *slots);
    uint64_t sequences = 0;
    uint32_t boards = 0, ended = 0;
    for (size_t i = 0; i < layer_size; i++) {
        game_move moves[GAME_MAX_LEGAL];
        for (size_t count = game_legal(graze, &layer[i].state, moves); count; count--) {
            struct game_state state = layer[i].state;
            assert_true(game_play(graze, &state, state.turn, moves[count - 1], NULL));
            uint32_t *slot = &slots[graze_number(graze, &state)];
            if (!*slot) {
                next[boards].state = state;
                *slot = ++boards;
                ended += state.reason != NULL;
            }
            next[*slot - 1].ways += layer[i].ways;
            sequences += layer[i].ways;
        }
    }
    free(slots);
    free(layer);
    layer = next;
    layer_size = boards;
    assert_int_equal(layer[0].state.ply, atoi(fields[0]));
    assert_int_equal(sequences, strtoull(fields[1], NULL, 10));
    assert_int_equal(boards, atoi(fields[2]));
    assert_int_equal(ended, atoi(fields[3]));
}

static void the_whole_graze_tree_has_its_known_size(void **unused) {
    (void)unused;
    layer = allocate(sizeof *layer);
    layer[0] = (struct reached){started(named("graze"), NULL, NULL), 1};
    layer_size = 1;
    for_each_vector("graze-counts.txt", 16, check_next_graze_layer);
    free(layer);
}

static void graze_marks_the_last_move_and_what_it_took(void **unused) {
    (void)unused;
    const struct game *graze = named("graze");
    struct game_state state = started(graze, NULL, NULL);
    struct game_grid grid;
    char text[GAME_TEXT_SIZE];
    play_all(graze, &state, "1a 1b 1c");
    graze->text(&state, text);
    assert_string_equal(text, "  abcd\n0  **\n1 X*X*\n2 ****\n3  **\n");
    game_grid(graze, &state, &grid);
    assert_int_equal(grid.cells[4].marks, 0);
    assert_int_equal(grid.cells[5].marks, GAME_MARK_REMOVED);
    assert_int_equal(grid.cells[6].marks, GAME_MARK_LAST);
    play_all(graze, &state, "3b 1b");
    game_grid(graze, &state, &grid);
    assert_int_equal(grid.cells[4].marks, GAME_MARK_SCORED);
    assert_int_equal(grid.cells[7].marks, 0);
}

static void check_sboard_game(char **fields) {
    const struct game *sboard = named("sboard");
    struct game_state state = started(sboard, "target", fields[0]);
    char scores[16];
    play_all(sboard, &state, fields[1]);
    snprintf(scores, sizeof scores, "%d %d", state.scores[0], state.scores[1]);
    assert_string_equal(scores, fields[2]);
    assert_int_equal(state.winner, vector_winner(fields[3]));
    assert_string_equal(state.reason, fields[4]);
}

static void sboard_games_end_as_known(void **unused) {
    (void)unused;
    for_each_vector("sboard-games.txt", 9, check_sboard_game);
}

static void an_opening_scores_for_no_one_and_counts_towards_a_full_board(void **unused) {
    (void)unused;
    const struct game *sboard = named("sboard");
    char opening[101] = "";
    memset(opening, 'x', 100);
    opening[0] = '.';
    struct game_state state = started(sboard, "opening", opening);
    assert_int_equal(state.scores[0] + state.scores[1], 0);
    play_all(sboard, &state, "00");
    assert_int_equal(state.scores[0], 9);
    assert_string_equal(state.reason, "count");
    assert_int_equal(state.winner, 0);
}

static void check_season(char **fields) {
    const struct game *garden = named("garden");
    struct game_state state = started(garden, NULL, NULL);
    char *rest;
    assert_board(garden, &state, strtok_r(fields[1], " ", &rest));
    for (const char *board; (board = strtok_r(NULL, " ", &rest)) != NULL;) {
        if (state.ply < 5)
            play_all(garden, &state, (char[]){fields[0][2 * state.ply], '\0'});
        else
            assert_true(game_play(garden, &state, GAME_NO_PLAYER, GAME_TICK, NULL));
        assert_board(garden, &state, board);
    }
    assert_string_equal(state.reason, "bloomed");
    assert_int_equal(state.winner, GAME_NO_PLAYER);
}

static void gardens_grow_as_known(void **unused) {
    (void)unused;
    for_each_vector("garden-seasons.txt", 5, check_season);
}

static void gardeners_score_the_blooms_that_they_planted(void **unused) {
    (void)unused;
    const struct game *garden = named("garden");
    struct game_state state = started(garden, NULL, NULL);
    const int planters[] = {0, 1, 2, 0, 1};
    const game_move flowers[] = {3, 0, 1, 3, 2};
    for (size_t i = 0; i < 5; i++)
        assert_true(game_play(garden, &state, planters[i], flowers[i], NULL));
    assert_memory_equal(state.scores, ((int16_t[]){5, 0, 0, 0, 0}), sizeof state.scores);
    while (state.ticking) assert_true(game_play(garden, &state, GAME_NO_PLAYER, GAME_TICK, NULL));
    assert_memory_equal(state.scores, ((int16_t[]){10, 5, 5, 0, 0}), sizeof state.scores);
    uint32_t counts[GAME_MAX_TALLIES];
    garden->tally(&state, counts);
    assert_memory_equal(counts, ((uint32_t[]){5, 5, 10, 0}), sizeof counts);
}

static void moves_are_read_as_players_type_them(void **unused) {
    (void)unused;
    static const char *const cases[][3] = {
        {"graze", "b1", "1b"},      {"graze", "1B", "1b"},     {"graze", " 1 b\r", "1b"},
        {"graze", "4b", NULL},      {"graze", "1e", NULL},     {"graze", "11", NULL},
        {"graze", "bb", NULL},      {"graze", "1bb", NULL},    {"graze", "\xff\xff", NULL},
        {"sboard", "23", "2 3"},    {"sboard", "2,3", "2 3"},  {"sboard", "2 ,\t3", "2 3"},
        {"sboard", "2,,3", NULL},   {"sboard", "10 3", NULL},  {"sboard", "-1 3", NULL},
        {"sboard", "2", NULL},      {"sboard", "", NULL},      {"garden", "ROSE", "2"},
        {"garden", "nothing", "0"}, {"garden", "3", "3"},      {"garden", "4", NULL},
        {"garden", "ros", NULL},    {"garden", "roses", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct game *game = named(cases[i][0]);
        struct game_error error = {.code = "none"};
        game_move move;
        char text[GAME_MOVE_SIZE];
        bool parsed = game_parse_move(game, cases[i][1], strlen(cases[i][1]), &move, &error);
        assert_string_equal(error.code, cases[i][2] ? "none" : "bad_move");
        if (!parsed) continue;
        game_format_move(game, move, text);
        assert_string_equal(text, cases[i][2]);
    }
}

static void refusals_name_their_cause_in_safe_text(void **unused) {
    (void)unused;
    const struct game *graze = named("GRAZE");
    struct game_state state = started(graze, NULL, NULL);
    struct game_error error;
    game_move move;
    play_all(graze, &state, "2c");
    assert_false(game_play(graze, &state, 1, state.last, &error));
    assert_string_equal(error.code, "occupied");
    assert_string_equal(error.message, "2c already holds a token");
    assert_true(game_parse_move(graze, "0a", 2, &move, &error));
    assert_false(game_play(graze, &state, 1, move, &error));
    assert_string_equal(error.code, "bad_move");
    assert_false(game_parse_move(graze, "\x1b[2J", 4, &move, &error));
    assert_non_null(strstr(error.message, "\"?[2J\" is not a move"));
    assert_null(game_find("chess", 5, &error));
    assert_string_equal(error.code, "no_such_game");
    assert_non_null(strstr(error.message, "graze, sboard"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graze_games_end_as_known),
        cmocka_unit_test(the_whole_graze_tree_has_its_known_size),
        cmocka_unit_test(graze_marks_the_last_move_and_what_it_took),
        cmocka_unit_test(sboard_games_end_as_known),
        cmocka_unit_test(an_opening_scores_for_no_one_and_counts_towards_a_full_board),
        cmocka_unit_test(gardens_grow_as_known),
        cmocka_unit_test(gardeners_score_the_blooms_that_they_planted),
        cmocka_unit_test(moves_are_read_as_players_type_them),
        cmocka_unit_test(refusals_name_their_cause_in_safe_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
