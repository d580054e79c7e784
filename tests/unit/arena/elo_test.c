#include "buffer.h"
#include "elo.h"
#include "random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MAX_ENTRANTS = 12, MAX_ENCOUNTERS = 1000, RATINGS_EACH = 4000 };

struct league {
    size_t entrants, rounds;
    double width;                    /* Of the range of true ratings. */
    double draws, lopsided, repeats; /* Chances, as `meet` uses them. */
};

static double uniform(uint64_t *seed) {
    return (double)(random_next(seed) >> 11) * 0x1p-53;
}

static double play(double expected, double draws, uint64_t *seed) {
    double draw = draws * 2 * fmin(expected, 1 - expected), roll = uniform(seed);
    return roll < draw ? 0.5 : roll < expected + draw / 2;
}

/* The points from both seats of one start. Whatever that favours, the expected score is Elo's. */
static double meet(const struct league *league, double lead, uint64_t *seed) {
    double expected = 1 / (1 + pow(10, -lead / 400));
    double tilt = league->lopsided * fmin(expected, 1 - expected);
    double first = play(expected + tilt, league->draws, seed);
    if (uniform(seed) < league->repeats) return 2 * first;
    return first + play(expected - tilt, league->draws, seed);
}

static size_t count_covered(const struct league *league, uint64_t *seed) {
    static struct encounter encounters[MAX_ENCOUNTERS];
    double truth[MAX_ENTRANTS], average = 0;
    size_t count = 0, covered = 0;
    for (size_t i = 0; i < league->entrants; i++) {
        truth[i] = league->width * uniform(seed);
        average += truth[i] / (double)league->entrants;
    }
    for (size_t round = 0; round < league->rounds; round++)
        for (size_t i = 0; i < league->entrants; i++)
            for (size_t j = 0; j < i; j++)
                encounters[count++] =
                    (struct encounter){i, j, 2, meet(league, truth[i] - truth[j], seed)};
    struct rating ratings[MAX_ENTRANTS];
    elo_fit(encounters, count, league->entrants, ratings);
    for (size_t i = 0; i < league->entrants; i++)
        covered += fabs(ratings[i].elo - (truth[i] - average)) <= ratings[i].error;
    return covered;
}

static void the_error_bars_cover_the_truth_about_95_times_in_100(void **unused) {
    (void)unused;
    static const struct league leagues[] = {
        {12, 1, .width = 400},
        {12, 1, .width = 1000},
        {12, 5, .width = 600, .draws = 0.7},
        {12, 5, .width = 400, .lopsided = 0.9},
        {6, 10, .width = 400, .repeats = 0.8},
        {6, 3, .width = 600, .draws = 0.3, .lopsided = 0.5},
        {4, 5, .width = 400},
        {3, 2, .width = 400, .draws = 0.2},
        {2, 10, .width = 300},
        {2, 100, .width = 300, .draws = 0.5, .lopsided = 0.5},
    };
    uint64_t seed = 1;
    for (const struct league *league = leagues; league < leagues + COUNT_OF(leagues); league++) {
        size_t covered = 0, total = 0;
        for (; total < RATINGS_EACH; total += league->entrants)
            covered += count_covered(league, &seed);
        print_message("%zu entrants, %zu rounds: %.1f%%\n", league->entrants, league->rounds,
                      100.0 * (double)covered / (double)total);
        assert_uint_in_range(1000 * covered / total, 930, 980);
    }
}

static void three_wins_in_four_lead_by_191_and_a_clean_sweep_is_finite(void **unused) {
    (void)unused;
    struct rating ratings[2];
    elo_fit(&(struct encounter){0, 1, 4000, 3000}, 1, 2, ratings);
    assert_int_equal(lround(ratings[0].elo - ratings[1].elo), 191);
    assert_int_equal(lround(ratings[0].elo + ratings[1].elo), 0);
    elo_fit(&(struct encounter){0, 1, 2, 0}, 1, 2, ratings);
    assert_uint_in_range(lround(ratings[1].elo), 100, 400);
    assert_true(ratings[1].error > ratings[1].elo && isfinite(ratings[1].error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_bars_cover_the_truth_about_95_times_in_100),
        cmocka_unit_test(three_wins_in_four_lead_by_191_and_a_clean_sweep_is_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
