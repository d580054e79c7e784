#include "glicko.h"
#include "random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The paper rounds each step to four places, which moves its rating by 0.01. */
static void the_worked_example_in_glickmans_paper_comes_out(void **state) {
    (void)state;
    const struct glicko_game games[] = {
        {{1400, 30, 0.06}, 1}, {{1550, 100, 0.06}, 0}, {{1700, 300, 0.06}, 0}};
    struct glicko after = glicko_update((struct glicko){1500, 200, 0.06}, games, 3);
    assert_float_equal(after.rating, 1464.06, 0.011);
    assert_float_equal(after.deviation, 151.52, 0.005);
    assert_float_equal(after.volatility, 0.059995, 0.000005);
}

static void a_draw_between_equals_changes_only_the_doubt(void **state) {
    (void)state;
    struct glicko_game draw = {glicko_newcomer(), 0.5};
    struct glicko after = glicko_update(glicko_newcomer(), &draw, 1);
    assert_float_equal(after.rating, GLICKO_FIRST_RATING, 1e-6);
    assert_true(after.deviation < GLICKO_FIRST_DEVIATION);
}

static void the_greatest_upset_gives_a_sane_rating(void **state) {
    (void)state;
    struct glicko_game upset = {{9999, 30, 0.06}, 1}, rout = {{100, 30, 0.06}, 0};
    struct glicko winner = glicko_update((struct glicko){100, 50, 0.06}, &upset, 1);
    struct glicko loser = glicko_update((struct glicko){9999, 50, 0.06}, &rout, 1);
    assert_true(winner.rating > 100 && winner.rating < 200 && winner.volatility < 0.1);
    assert_true(loser.rating < 9999 && loser.rating > 9899 && loser.volatility < 0.1);
}

static void rest_adds_doubt_up_to_a_newcomers(void **state) {
    (void)state;
    struct glicko player = {1500, 200, 0.06};
    assert_float_equal(glicko_rest(player, 1).deviation, 200.2714, 0.001);
    assert_float_equal(glicko_rest(player, -1).deviation, 200, 1e-6);
    assert_float_equal(glicko_rest(player, 1e6).deviation, GLICKO_FIRST_DEVIATION, 1e-6);
}

/* Two equals who win as often as each other. */
static void a_rating_stays_sane_through_a_million_games(void **state) {
    (void)state;
    struct glicko north = glicko_newcomer(), south = north;
    uint64_t seed = 1;
    for (int played = 0; played < 1000000; played++) {
        double score = random_below(&seed, 2);
        struct glicko_game norths = {south, score}, souths = {north, 1 - score};
        north = glicko_update(north, &norths, 1);
        south = glicko_update(south, &souths, 1);
        if (played > 100 && !(north.deviation < 150 && fabs(north.rating - 1500) < 500))
            fail_msg("after %d games: rating %g, deviation %g, volatility %g", played, north.rating,
                     north.deviation, north.volatility);
    }
    assert_true(north.volatility <= 0.1);
}

static void numbers_that_ran_away_are_brought_back(void **state) {
    (void)state;
    const double wild[] = {1e300, INFINITY, NAN, 0, -1};
    for (size_t i = 0; i < sizeof wild / sizeof *wild; i++) {
        struct glicko_game win = {glicko_newcomer(), 1};
        struct glicko read = glicko_rest((struct glicko){wild[i], wild[i], wild[i]}, 0);
        struct glicko after = glicko_update(read, &win, 1);
        assert_true(after.rating >= read.rating && read.rating >= 100 && after.rating <= 9999);
        assert_true(after.deviation >= 1 && after.deviation <= GLICKO_FIRST_DEVIATION);
        assert_true(after.volatility >= 0.01 && after.volatility <= 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example_in_glickmans_paper_comes_out),
        cmocka_unit_test(a_draw_between_equals_changes_only_the_doubt),
        cmocka_unit_test(the_greatest_upset_gives_a_sane_rating),
        cmocka_unit_test(rest_adds_doubt_up_to_a_newcomers),
        cmocka_unit_test(a_rating_stays_sane_through_a_million_games),
        cmocka_unit_test(numbers_that_ran_away_are_brought_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
