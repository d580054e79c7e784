/* Each test spoils one field of a sound table. */
#include "game_check.h"
#include "vectors.h"

static const struct game *graze;
static struct game table;

static int start_sound(void **unused) {
    (void)unused;
    graze = named("graze");
    table = *graze;
    return 0;
}

/* Then mends the table. */
static void assert_fault(const char *field, const char *words) {
    struct game_error error = {0};
    char start[GAME_MESSAGE_SIZE];
    snprintf(start, sizeof start, "\" has a bad table: `%s` ", field);
    assert_false(game_check(&table, &error));
    if (!strstr(error.message, start) || !strstr(error.message, words))
        fail_msg("not about %s and \"%s\": %s", field, words, error.message);
    table = *graze;
}

#define ASSERT_FAULT(field, value, words) (table.field = (value), assert_fault(#field, words))

static void the_listed_games_are_sound(void **unused) {
    (void)unused;
    struct game_error error;
    if (!game_check_list(&error)) fail_msg("%s", error.message);
}

static void a_contest_is_for_exactly_two(void **unused) {
    (void)unused;
    struct game_error error;
    table.max_players = 3;
    assert_false(game_check(&table, &error));
    assert_string_equal(error.message, "the game \"graze\" has a bad table: `max_players` is 3, "
                                       "but a game without `open_seats` is for exactly 2");
    table = *graze;
    ASSERT_FAULT(min_players, 1, "exactly 2");
    table = *named("garden");
    ASSERT_FAULT(max_players, GAME_MAX_PLAYERS + 1, "from 1 to 5");
    table = *named("garden");
    ASSERT_FAULT(min_players, GAME_MAX_PLAYERS + 1, "to 5");
}

static void max_plies_is_at_most_200_and_enough_for_the_game(void **unused) {
    (void)unused;
    ASSERT_FAULT(max_plies, 201, "from 1 to 200");
    ASSERT_FAULT(max_plies, 0, "from 1 to 200");
    ASSERT_FAULT(max_plies, 3, "not over");
    table.max_plies = 200;
    assert_true(game_check(&table, NULL));
}

static void every_needed_function_is_there(void **unused) {
    (void)unused;
    ASSERT_FAULT(start, NULL, "missing");
    ASSERT_FAULT(legal, NULL, "missing");
    ASSERT_FAULT(check, NULL, "missing");
    ASSERT_FAULT(apply, NULL, "missing");
    ASSERT_FAULT(parse_move, NULL, "missing");
    ASSERT_FAULT(format_move, NULL, "missing");
    ASSERT_FAULT(compact, NULL, "missing");
    ASSERT_FAULT(text, NULL, "missing");
    ASSERT_FAULT(grid, NULL, "missing");
    table = *named("garden");
    ASSERT_FAULT(tick_ms, NULL, "missing");
    table = *named("garden");
    ASSERT_FAULT(tick, NULL, "missing");
}

static void names_and_texts_can_be_sent_and_shown(void **unused) {
    (void)unused;
    ASSERT_FAULT(name, NULL, "needs a name");
    ASSERT_FAULT(name, "", "needs a name");
    ASSERT_FAULT(name, "two words", "needs a name");
    ASSERT_FAULT(name, "a-name-of-thirty-two-letters-abc", "needs a name");
    ASSERT_FAULT(title, NULL, "text");
    ASSERT_FAULT(rules, "Latin-1: caf\xe9\n", "UTF-8");
    ASSERT_FAULT(move_help, "\x1b[2J", "control");
    table.player_labels[1] = "\xff";
    assert_fault("player_labels", "UTF-8");
    table.rules = "Caf\xc3\xa9?\n\n\tIndented.\n";
    assert_true(game_check(&table, NULL));
}

static void two_games_cannot_share_a_name(void **unused) {
    (void)unused;
    struct game_error error;
    table.name = "Graze";
    assert_false(game_check_all((const struct game *[]){graze, &table}, 2, &error));
    assert_non_null(strstr(error.message, "`name` is that of another game"));
}

static void assert_second_option_fault(struct game_option option, const char *words) {
    table.options[0] = (struct game_option){"first", "Help", GAME_OPTION_CELLS, .max = 1};
    table.options[1] = option;
    assert_fault("options", words);
}

static void options_can_be_given_and_stored(void **unused) {
    (void)unused;
    assert_second_option_fault((struct game_option){"a=b", .help = "Help"}, "needs a name");
    assert_second_option_fault((struct game_option){"FIRST", .help = "Help"}, "of another");
    assert_second_option_fault((struct game_option){"size", .help = "\x1b"}, "`help`");
    assert_second_option_fault((struct game_option){"size", "Help", .min = 1, .max = 5}, "preset");
    assert_second_option_fault((struct game_option){"size", "Help", .kind = 7}, "`kind`");
    assert_second_option_fault((struct game_option){"more", "Help", .kind = GAME_OPTION_CELLS},
                               "second set");
}

/* The compiler must not see that these overrun. */
static volatile size_t one_more = 1;

static void format_eight_letters(game_move move, char *text) {
    snprintf(text, GAME_MOVE_SIZE + one_more, "column%02d", move % 100);
}

static void format_cut_to_seven(game_move move, char *text) {
    snprintf(text, GAME_MOVE_SIZE - 1 + one_more, "column%02d", move % 100);
}

static void format_nothing(game_move move, char *text) {
    (void)move;
    *text = '\0';
}

static void a_move_has_at_most_seven_letters_and_reads_back(void **unused) {
    (void)unused;
    ASSERT_FAULT(format_move, format_eight_letters, "more than 7 bytes");
    ASSERT_FAULT(format_move, format_cut_to_seven, "\"column0\", which `parse_move`");
    ASSERT_FAULT(format_move, format_nothing, "1 to 7 bytes");
}

static size_t list_too_many(const struct game_state *state, game_move *moves) {
    (void)state;
    for (size_t i = 0; i < GAME_MAX_LEGAL + one_more; i++) moves[i] = 0;
    return GAME_MAX_LEGAL + one_more;
}

static size_t list_none_later(const struct game_state *state, game_move *moves) {
    return state->ply < 5 ? graze->legal(state, moves) : 0;
}

static bool refuse_all(const struct game_state *state, game_move move, struct game_error *error) {
    (void)state, (void)move;
    return game_fail(error, "bad_move", "No");
}

static bool refuse_mutely(const struct game_state *state, game_move move,
                          struct game_error *error) {
    (void)error;
    return graze->check(state, move, NULL);
}

static void an_unfinished_game_has_1_to_128_moves_that_can_be_played(void **unused) {
    (void)unused;
    ASSERT_FAULT(legal, list_too_many, "129 moves");
    ASSERT_FAULT(legal, list_none_later, "no move");
    ASSERT_FAULT(check, refuse_all, "`legal` listed");
    ASSERT_FAULT(check, refuse_mutely, "without a reason");
}

static enum { TURN, PLY, REASON, WINNER, CHANCE } slip;

static void apply_with_slip(struct game_state *state, int player, game_move move) {
    static int16_t calls;
    graze->apply(state, player, move);
    if (slip == TURN) state->turn = 2;
    if (slip == PLY) state->ply++;
    if (slip == REASON && state->reason) state->reason = "a reason that is too long to store";
    if (slip == WINNER && state->reason) state->winner = 2;
    if (slip == CHANCE) state->scores[0] = calls++;
}

static void start_over(struct game_state *state, const struct game_options *options) {
    (void)options;
    state->reason = "over";
}

static void each_position_is_one_that_a_room_can_hold(void **unused) {
    (void)unused;
    static const char *const words[] = {"turn", "`ply`", "`reason`", "winner", "replay"};
    for (slip = TURN; slip <= CHANCE; slip++) ASSERT_FAULT(apply, apply_with_slip, words[slip]);
    ASSERT_FAULT(start, start_over, "before its first move");
}

static size_t written_length;

static void write_letters(const struct game_state *state, char *text) {
    (void)state;
    memset(text, 'a', written_length);
    text[written_length] = '\0';
}

static enum { CELLS, BOXES, LABELS, GLYPH, COLOUR } smudge;

static void draw_with_smudge(const struct game_state *state, struct game_grid *grid) {
    graze->grid(state, grid);
    if (smudge == CELLS) grid->rows = grid->columns = 12;
    if (smudge == BOXES) grid->box_count = 33;
    if (smudge == LABELS) grid->row_labels = "0";
    if (smudge == GLYPH) grid->cells[1].glyph = '\x1b';
    if (smudge == COLOUR) grid->cells[1].colour = 9;
}

static void each_drawing_fits(void **unused) {
    (void)unused;
    static const char *const words[] = {"144 cells", "33 boxes", "label", "glyph", "colour"};
    for (smudge = CELLS; smudge <= COLOUR; smudge++)
        ASSERT_FAULT(grid, draw_with_smudge, words[smudge]);
    written_length = GAME_COMPACT_SIZE;
    ASSERT_FAULT(compact, write_letters, "more than 128");
    written_length = GAME_TEXT_SIZE;
    ASSERT_FAULT(text, write_letters, "more than 511");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_listed_games_are_sound, start_sound),
        cmocka_unit_test_setup(a_contest_is_for_exactly_two, start_sound),
        cmocka_unit_test_setup(max_plies_is_at_most_200_and_enough_for_the_game, start_sound),
        cmocka_unit_test_setup(every_needed_function_is_there, start_sound),
        cmocka_unit_test_setup(names_and_texts_can_be_sent_and_shown, start_sound),
        cmocka_unit_test_setup(two_games_cannot_share_a_name, start_sound),
        cmocka_unit_test_setup(options_can_be_given_and_stored, start_sound),
        cmocka_unit_test_setup(a_move_has_at_most_seven_letters_and_reads_back, start_sound),
        cmocka_unit_test_setup(an_unfinished_game_has_1_to_128_moves_that_can_be_played,
                               start_sound),
        cmocka_unit_test_setup(each_position_is_one_that_a_room_can_hold, start_sound),
        cmocka_unit_test_setup(each_drawing_fits, start_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
