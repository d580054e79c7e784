/* usage: script_bot_test [GAMES BUDGET_MS [FILE]]
 *
 * With arguments, only plays the hard bot against random moves, and prints its share. */
#include "script_bot.h"
#include "script_fixture.h"

enum { FULL_BUDGET_MS = 500 };

/* The move lasts until the next call. */
static const char *choose(int seat, enum ai_level level, uint64_t seed, uint32_t budget_ms) {
    static char move[VIEW_MAX_MOVE_BYTES + 1];
    struct script_bot_job *job = script_bot_job_new(&live.match, &live.position, seat, level, seed);
    snprintf(move, sizeof move, "%s", script_bot_choose(job, budget_ms, NULL, NULL));
    script_bot_job_free(job);
    return move;
}

/* Returns the number of games. */
static size_t answer_every_way(int bot) {
    static uint64_t seed;
    if (live.position.moves[bot].count) play(bot, choose(bot, AI_HARD, seed++, FULL_BUDGET_MS));
    if (script_is_over(&live.position)) {
        assert_int_equal(live.position.result.ranks[bot], 1);
        return 1;
    }
    size_t games = 0;
    struct script_position before = {0};
    script_position_copy(&before, &live.position);
    for (size_t i = 0; i < before.moves[1 - bot].count; i++) {
        script_position_copy(&live.position, &before);
        play(1 - bot, before.moves[1 - bot].list[i]);
        games += answer_every_way(bot);
    }
    script_position_free(&before);
    return games;
}

static void the_hard_bot_never_loses_at_noughts_and_crosses(void **state) {
    (void)state;
    use_file("client/game/first_game.lua");
    for (int bot = 0; bot < 2; bot++) {
        start(0);
        assert_true(answer_every_way(bot) > 50);
    }
}

static double share_against_random(const char *path, int games, uint32_t budget_ms) {
    use_file(path);
    uint64_t random = 1;
    double points = 0;
    for (int game = 0; game < games; game++) {
        int bot = game % 2;
        for (start((uint8_t)game); !script_is_over(&live.position);) {
            if (live.position.moves[bot].count)
                play(bot, choose(bot, AI_HARD, random_next(&random), budget_ms));
            else
                play_at_random(&random);
        }
        const uint8_t *ranks = live.position.result.ranks;
        points += ranks[bot] < ranks[1 - bot] ? 1 : ranks[bot] == ranks[1 - bot] ? 0.5 : 0;
    }
    return points / games;
}

/* On a twentieth of its usual time, to keep the test short. It is weaker there than in play, so the
 * guide's figure is from the arguments 20 500. */
static void the_hard_bot_beats_random_play_at_reversi(void **state) {
    (void)state;
    assert_true(share_against_random("docs/examples/games/reversi.lua", 4, 25) >= 0.9);
}

static void with_guess_it_beats_random_play_at_liars_dice(void **state) {
    (void)state;
    assert_true(share_against_random("docs/examples/games/liars.lua", 10, 10) >= 0.9);
}

static void at_chess_it_mates_and_takes_what_is_free(void **state) {
    (void)state;
    use_file("docs/examples/games/chess.lua");
    const char *games[][4] = {{"f2f3", "e7e5", "g2g4", "d8 h4"}, {"e2e4", "d7d5", "d1g4", "c8 g4"}};
    for (size_t game = 0; game < COUNT_OF(games); game++) {
        start(0);
        for (int ply = 0; ply < 3; ply++) play(ply % 2, games[game][ply]);
        assert_string_equal(choose(1, AI_NORMAL, 1, FULL_BUDGET_MS), games[game][3]);
        assert_string_equal(choose(1, AI_HARD, 1, FULL_BUDGET_MS), games[game][3]);
    }
}

/* Naming the number wins. A bot that could learn it would always do so. */
static void expect_blind(struct parts parts) {
    parts.moves = "return seat == 1 and {'1', '2', '3', '4', '5', '6'} or {}";
    parts.play = "local right = tonumber(move) == (state.number or game.random(6)) "
                 "return {ranks = right and {1, 2} or {2, 1}, reason = 'named'}";
    expect_success(try_parts(parts));
    for (enum ai_level level = AI_EASY; level < AI_LEVEL_COUNT; level++) {
        char first[VIEW_MAX_MOVE_BYTES + 1];
        for (uint8_t seed = 0; seed < 8; seed++) {
            start(seed);
            const char *move = choose(0, level, 5, 2);
            if (seed == 0) snprintf(first, sizeof first, "%s", move);
            assert_string_equal(move, first);
        }
    }
}

static void no_secret_or_future_roll_changes_its_move(void **state) {
    (void)state;
    struct parts secret = {.fields = "hidden = true,", .setup = "return {number = game.random(6)}"};
    expect_blind(secret);
    assert_true(script_bots_play_at_random(rules));
    secret.guess = "state.number = game.random(6)";
    expect_blind(secret);
    assert_false(script_bots_play_at_random(rules));
    expect_blind((struct parts){0});
}

static void it_weighs_the_odds_of_dice(void **state) {
    (void)state;
    start_parts((struct parts){
        .moves = "return {'2', '9', '4'}",
        .play = "return {ranks = game.random(10) <= tonumber(move) and {1, 2} or {2, 1}, "
                "reason = 'roll'}"});
    for (uint64_t seed = 0; seed < 10; seed++)
        assert_string_equal(choose(0, AI_HARD, seed, 5), "9");
}

static void it_avoids_a_move_that_the_rules_fail_on(void **state) {
    (void)state;
    start_parts((struct parts){.moves = "return {'bad', 'good', 'worse'}",
                               .play = "assert(move == 'good')"});
    for (uint64_t seed = 0; seed < 10; seed++)
        assert_string_equal(choose(0, AI_NORMAL, seed, 5), "good");
}

static bool on_the_hundredth_asking(void *asked) {
    return ++*(int *)asked >= 100;
}

static void it_stops_on_time_even_inside_an_endless_loop(void **state) {
    (void)state;
    start_parts((struct parts){.moves = "return {'a', 'b'}", .play = "while true do end"});
    struct script_bot_job *job = script_bot_job_new(&live.match, &live.position, 0, AI_HARD, 1);
    /* The job needs neither the match nor its rules any longer. */
    start_parts((struct parts){0});
    int asked = 0;
    const char *move = script_bot_choose(job, FULL_BUDGET_MS, on_the_hundredth_asking, &asked);
    assert_true(strcmp(move, "a") == 0 || strcmp(move, "b") == 0);
    assert_int_equal(asked, 100);
    script_bot_job_free(job);
}

int main(int argc, char **argv) {
    if (argc > 2) {
        open_engine(NULL);
        const char *path = argc > 3 ? argv[3] : "docs/examples/games/reversi.lua";
        printf("%.1f%%\n",
               100 * share_against_random(path, atoi(argv[1]), (uint32_t)atoi(argv[2])));
        return close_engine(NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hard_bot_never_loses_at_noughts_and_crosses),
        cmocka_unit_test(the_hard_bot_beats_random_play_at_reversi),
        cmocka_unit_test(with_guess_it_beats_random_play_at_liars_dice),
        cmocka_unit_test(at_chess_it_mates_and_takes_what_is_free),
        cmocka_unit_test(no_secret_or_future_roll_changes_its_move),
        cmocka_unit_test(it_weighs_the_odds_of_dice),
        cmocka_unit_test(it_avoids_a_move_that_the_rules_fail_on),
        cmocka_unit_test(it_stops_on_time_even_inside_an_endless_loop),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
