#include "match.h"
#include "vectors.h"

/* Finds moves that lead to a board, as the rules have no other way to set one up. */
static bool reach(const struct game *graze, struct game_state *state, const char *board, int plies,
                  uint32_t *visited) {
    char now[GAME_COMPACT_SIZE];
    graze->compact(state, now);
    int missing[3] = {0};
    for (size_t i = 0; board[i]; i++) missing[board[i] - '0'] += now[i] != board[i];
    int left = plies - state->ply, mover = state->turn + 1;
    if (missing[mover] > (left + 1) / 2 || missing[3 - mover] > left / 2) return false;
    if (left == 0) return missing[0] == 0;
    uint32_t *seen = &visited[graze_number(graze, state)];
    if (*seen >> state->ply & 1) return false;
    *seen |= 1U << state->ply;
    game_move moves[GAME_MAX_LEGAL];
    for (size_t count = game_legal(graze, state, moves); count; count--) {
        struct game_state next = *state;
        game_play(graze, &next, next.turn, moves[count - 1], NULL);
        if (!reach(graze, &next, board, plies, visited)) continue;
        *state = next;
        return true;
    }
    return false;
}

static void check_graze_value(char **fields) {
    const struct game *graze = named("graze");
    struct game_state state = started(graze, NULL, NULL);
    uint32_t *visited = allocate(GRAZE_BOARDS * sizeof *visited);
    assert_true(reach(graze, &state, fields[0], atoi(fields[1]), visited));
    free(visited);
    int winner = vector_winner(fields[2]);
    enum ai_value value = winner == GAME_NO_PLAYER ? AI_DRAW
                          : winner == state.turn   ? AI_WIN
                                                   : AI_LOSS;
    assert_int_equal(ai_solve(graze, &state, state.turn), value);

    char text[GAME_MOVE_SIZE];
    game_format_move(graze, ai_choose(graze, &state, state.turn, AI_HARD, state.last, NULL, NULL),
                     text);
    assert_non_null(strstr(fields[3], text));

    game_move moves[GAME_MAX_LEGAL];
    for (size_t count = game_legal(graze, &state, moves); count; count--) {
        struct game_state next = state;
        game_play(graze, &next, next.turn, moves[count - 1], NULL);
        game_format_move(graze, next.last, text);
        assert_int_equal(ai_solve(graze, &next, state.turn) == value, !!strstr(fields[3], text));
    }
}

static void the_solver_and_hard_graze_agree_with_the_known_values(void **unused) {
    (void)unused;
    for_each_vector("graze-values.txt", 61, check_graze_value);
}

static const char *last_mistake(const char *name, const char *moves, const char *last) {
    const struct game *game = named(name);
    struct game_state before = started(game, NULL, NULL);
    play_all(game, &before, moves);
    struct game_state after = before;
    play_all(game, &after, last);
    return ai_mistake(game, &before, &after);
}

static void mistakes_are_marked_only_where_the_game_is_solved(void **unused) {
    (void)unused;
    assert_string_equal(last_mistake("graze", "", "0b"), "threw away a win");
    assert_string_equal(last_mistake("graze", "0b", "3c"), "threw away a draw");
    assert_null(last_mistake("graze", "0b", "2b"));
    assert_null(last_mistake("graze", "1b", "0b"));
    assert_null(last_mistake("sboard", "00 01", "10"));
    assert_null(last_mistake("garden", "1", "0"));
}

static void assert_beats_the_level_below(const char *game, enum ai_level level, int games,
                                         int time_checks) {
    struct match match = {.game = named(game),
                          .level = level,
                          .rival = level - 1,
                          .games = games,
                          .seed = 1,
                          .time_checks = time_checks};
    assert_uint_in_range((int)match_play(&match), 70, 100);
}

static void each_level_takes_70_percent_from_the_one_below(void **unused) {
    (void)unused;
    assert_beats_the_level_below("graze", AI_NORMAL, 200, 0);
    assert_beats_the_level_below("sboard", AI_NORMAL, 40, 0);
    assert_beats_the_level_below("graze", AI_HARD, 12, 0);
    assert_beats_the_level_below("sboard", AI_HARD, 10, 20);
}

static void every_level_plays_every_game_to_its_end_with_no_time_to_think(void **unused) {
    (void)unused;
    for (size_t i = 0; i < game_count() * AI_LEVEL_COUNT; i++) {
        const struct game *game = game_at(i / AI_LEVEL_COUNT);
        struct game_state state = started(game, NULL, NULL);
        while (!state.reason) {
            if (game_play(game, &state, GAME_NO_PLAYER, GAME_TICK, NULL)) continue;
            int checks_left = 1;
            game_move move = ai_choose(game, &state, state.turn, i % AI_LEVEL_COUNT, state.ply,
                                       match_out_of_time, &checks_left);
            assert_true(game_play(game, &state, state.turn, move, NULL));
            assert_true(checks_left > -3);
        }
    }
}

/* It may ask once more, before it falls back on a shallower search. */
static void a_hard_search_asks_for_time_until_there_is_none(void **unused) {
    (void)unused;
    const char *const contests[] = {"graze", "sboard"};
    for (size_t i = 0; i < COUNT_OF(contests); i++) {
        const struct game *game = named(contests[i]);
        struct game_state state = started(game, NULL, NULL);
        int checks_left = 3;
        ai_choose(game, &state, 0, AI_HARD, 1, match_out_of_time, &checks_left);
        assert_true(checks_left == 0 || checks_left == -1);
    }
}

static void a_move_depends_only_on_the_position_and_seed(void **unused) {
    (void)unused;
    const struct game *sboard = named("sboard");
    struct game_state state = started(sboard, NULL, NULL);
    game_move move = ai_choose(sboard, &state, 0, AI_HARD, 7, NULL, NULL);
    assert_int_not_equal(ai_choose(sboard, &state, 0, AI_HARD, 8, NULL, NULL), move);
    assert_int_equal(ai_choose(sboard, &state, 0, AI_HARD, 7, NULL, NULL), move);
}

static void bots_plant_a_flower_unlike_the_last(void **unused) {
    (void)unused;
    const struct game *garden = named("garden");
    unsigned planted = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        for (struct game_state state = started(garden, NULL, NULL); state.ply < 5;) {
            int player = state.ply % 2;
            game_move move = ai_choose(garden, &state, player, AI_EASY, seed, NULL, NULL);
            assert_int_not_equal(move, state.last);
            assert_true(game_play(garden, &state, player, move, NULL));
            planted |= 1U << move;
        }
    }
    assert_int_equal(planted, 1 << 1 | 1 << 2 | 1 << 3);
}

static size_t list_until_ply_2(const struct game_state *state, game_move *moves) {
    return state->ply < 2 ? named("graze")->legal(state, moves) : 0;
}

static bool refuse_from_ply_1(const struct game_state *state, game_move move,
                              struct game_error *error) {
    return !state->ply && named("graze")->check(state, move, error);
}

static void never_end(struct game_state *state) {
    (void)state;
}

static void apply_nothing(struct game_state *state, int player, game_move move) {
    (void)state, (void)player, (void)move;
}

/* The check at start-up finds such mistakes only where they are common. */
static void a_bot_answers_under_rules_that_get_stuck_or_never_end(void **unused) {
    (void)unused;
    struct game games[] = {*named("graze"), *named("graze"), *named("garden"), *named("garden")};
    games[0].legal = list_until_ply_2;
    games[1].check = refuse_from_ply_1;
    games[2].tick = never_end;
    games[3].apply = apply_nothing;
    for (const struct game *game = games; game < games + COUNT_OF(games); game++)
        for (enum ai_level level = AI_EASY; level < AI_LEVEL_COUNT; level++) {
            struct game_state state = started(game, NULL, NULL);
            game_move move = ai_choose(game, &state, 0, level, 1, NULL, NULL);
            assert_true(game_play(game, &state, 0, move, NULL));
        }
}

static void levels_are_named_in_any_case(void **unused) {
    (void)unused;
    enum ai_level level = AI_EASY;
    assert_true(ai_level_parse("Hard", 4, &level));
    assert_string_equal(ai_level_name(level), "hard");
    assert_false(ai_level_parse("hard", 3, &level));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_and_hard_graze_agree_with_the_known_values),
        cmocka_unit_test(mistakes_are_marked_only_where_the_game_is_solved),
        cmocka_unit_test(each_level_takes_70_percent_from_the_one_below),
        cmocka_unit_test(every_level_plays_every_game_to_its_end_with_no_time_to_think),
        cmocka_unit_test(a_hard_search_asks_for_time_until_there_is_none),
        cmocka_unit_test(a_move_depends_only_on_the_position_and_seed),
        cmocka_unit_test(bots_plant_a_flower_unlike_the_last),
        cmocka_unit_test(a_bot_answers_under_rules_that_get_stuck_or_never_end),
        cmocka_unit_test(levels_are_named_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
