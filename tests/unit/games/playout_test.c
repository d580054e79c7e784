/* What game.h promises of every game in the table, checked along seeded random games. */
#include "random.h"
#include "vectors.h"

enum { PLAYOUTS = 40 };

static void assert_refused(const struct game *game, const struct game_state *state, int player,
                           game_move move, const char *code) {
    struct game_state copy;
    struct game_error error = {0};
    memcpy(&copy, state, sizeof copy);
    assert_false(game_play(game, &copy, player, move, &error));
    assert_memory_equal(&copy, state, sizeof copy);
    assert_true(error.code && error.message[0]);
    if (code) assert_string_equal(error.code, code);
}

static void check_drawing(const struct game *game, const struct game_state *state) {
    char board[GAME_COMPACT_SIZE], text[GAME_TEXT_SIZE];
    struct game_grid grid;
    game->compact(state, board);
    game->text(state, text);
    game_grid(game, state, &grid);
    assert_uint_in_range(strlen(board), 1, GAME_MAX_CELLS);
    assert_int_equal(text[strlen(text) - 1], '\n');
    assert_uint_in_range(grid.rows * grid.columns, 1, GAME_MAX_CELLS);
    assert_uint_in_range(grid.box_count, 0, COUNT_OF(grid.boxes));
    if (grid.row_labels) assert_int_equal(strlen(grid.row_labels), grid.rows);
    if (grid.column_labels) assert_int_equal(strlen(grid.column_labels), grid.columns);
    const char *at = text; /* The grid's glyphs appear in the text, in order. */
    for (int i = 0; i < grid.rows * grid.columns; i++) {
        if (grid.cells[i].glyph == ' ') continue;
        assert_non_null(grid.cells[i].label);
        at += strcspn(at, (char[]){grid.cells[i].glyph, '\0'});
        assert_int_equal(*at++, grid.cells[i].glyph);
    }
}

static void check_moves(const struct game *game, const struct game_state *state, int player,
                        const game_move *moves, size_t count, game_move other) {
    bool listed = false;
    for (size_t i = 0; i < count; i++) {
        char text[GAME_MOVE_SIZE];
        game_move parsed;
        game_format_move(game, moves[i], text);
        assert_true(game_parse_move(game, text, strlen(text), &parsed, NULL));
        assert_int_equal(parsed, moves[i]);
        assert_true(game->check(state, moves[i], NULL));
        listed = listed || moves[i] == other;
    }
    if (!listed) assert_refused(game, state, player, other, NULL);
    assert_refused(game, state, GAME_NO_PLAYER, GAME_TICK, "bad_move");
    assert_refused(game, state, game->max_players, moves[0], "not_your_turn");
    if (!game->open_seats) assert_refused(game, state, !player, moves[0], "not_your_turn");
}

static void random_options(const struct game *game, struct game_options *options, uint64_t *seed) {
    game_options_preset(game, options);
    for (size_t i = 0; i < game_option_count(game); i++) {
        const struct game_option *option = &game->options[i];
        if (option->kind != GAME_OPTION_NUMBER || random_below(seed, 2)) continue;
        options->numbers[i] = option->min + random_below(seed, option->max - option->min + 1);
    }
}

static void play_out(const struct game *game, uint64_t seed) {
    struct game_options options;
    struct game_state state;
    game_move moves[GAME_MAX_LEGAL];
    random_options(game, &options, &seed);
    game_start(game, &options, &state);
    for (int ply = 1; !state.reason; ply++) {
        size_t count = game_legal(game, &state, moves);
        int player = GAME_NO_PLAYER;
        game_move move = GAME_TICK;
        check_drawing(game, &state);
        assert_int_equal(count == 0, state.ticking);
        assert_int_equal(state.winner, GAME_NO_PLAYER);
        if (state.ticking) {
            assert_true(game->tick_ms(&options) > 0);
            assert_refused(game, &state, 0, 0, "not_your_turn");
        } else {
            player = game->open_seats ? (int)random_below(&seed, game->max_players) : state.turn;
            move = moves[random_below(&seed, (uint32_t)count)];
            check_moves(game, &state, player, moves, count, (game_move)random_below(&seed, 200));
        }
        assert_true(game_play(game, &state, player, move, NULL));
        assert_int_equal(state.ply, ply);
        assert_int_equal(state.last, move);
        assert_uint_in_range(ply, 1, game->max_plies);
    }
    check_drawing(game, &state);
    assert_false(state.ticking);
    assert_uint_in_range(state.winner + 1, 0, game->open_seats ? 0 : game->max_players);
    assert_int_equal(game_legal(game, &state, moves), 0);
    assert_refused(game, &state, 0, state.last, "game_over");
}

static void every_game_keeps_the_contract_to_its_end(void **unused) {
    (void)unused;
    for (size_t i = 0; i < game_count(); i++)
        for (uint64_t seed = 0; seed < PLAYOUTS; seed++) play_out(game_at(i), seed);
}

static void every_game_describes_itself(void **unused) {
    (void)unused;
    for (size_t i = 0; i < game_count(); i++) {
        const struct game *game = game_at(i);
        assert_ptr_equal(named(game->name), game);
        assert_int_equal(game_index(game), i);
        assert_true(*game->title && *game->move_help);
        assert_uint_in_range(game->max_players, game->min_players, GAME_MAX_PLAYERS);
        assert_uint_in_range(game->max_plies, 1, GAME_MAX_PLIES);
        for (const char *at = game->rules; *at; at++)
            assert_uint_in_range(strcspn(at, "\n"), 0, 72);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_game_keeps_the_contract_to_its_end),
        cmocka_unit_test(every_game_describes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
