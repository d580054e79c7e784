/* Plays seeded Swiss tournaments with the server's pairing, for test_swiss_pairing.py to judge.
 * Each line is a JSON list of one tournament's rounds: who was there, and the pairs. */
#include "pairing.h"
#include "random.h"

#include <stdio.h>

enum { TOURNAMENTS = 1000, FEWEST = 4, MOST = 200, MOST_ROUNDS = 20 };

/* One in eight is drawn, and the lower number wins most of the rest. */
static Meadow__Outcome play(const struct pairing *pairing, bool favours_first, uint64_t *random) {
    if (pairing->second == NO_ENTRANT || favours_first) return MEADOW__OUTCOME__OUTCOME_FIRST_WON;
    if (!random_below(random, 8)) return MEADOW__OUTCOME__OUTCOME_DRAWN;
    return (pairing->first < pairing->second) == (random_below(random, 4) > 0)
               ? MEADOW__OUTCOME__OUTCOME_FIRST_WON
               : MEADOW__OUTCOME__OUTCOME_SECOND_WON;
}

static size_t play_round(struct history history, const bool *available, struct pairing *out,
                         bool favours_first, uint64_t *random) {
    const char *comma = "";
    printf("[[");
    for (size_t i = 0; i < history.entrant_count; i++) {
        if (!available[i]) continue;
        printf("%s%zu", comma, i);
        comma = ",";
    }
    printf("],[");
    size_t count = pair_swiss(history, available, out);
    for (size_t i = 0; i < count; i++) {
        out[i].outcome = play(&out[i], favours_first, random);
        printf("%s[%d,%d]", i ? "," : "", out[i].first,
               out[i].second == NO_ENTRANT ? -1 : out[i].second);
    }
    printf("]]");
    return count;
}

/* Half are small and long, since those run out of new opponents. In a third, people come and go.
 * In a fifth the first seat always wins, so that those equal in points are due the same seat. */
static void play_tournament(uint64_t seed) {
    static struct pairing pairings[MOST_ROUNDS * MOST / 2 + 1];
    uint64_t random = seed;
    size_t entrants = FEWEST + random_below(&random, (seed % 2 ? MOST : MOST_ROUNDS) - FEWEST + 1);
    size_t rounds = 3 + random_below(&random, MOST_ROUNDS - 2);
    struct history history = {entrants, 0, pairings};
    for (size_t round = 0; round < rounds && round <= entrants; round++) {
        bool available[MOST];
        for (size_t i = 0; i < entrants; i++)
            available[i] = seed % 3 || i < 2 || random_below(&random, 6);
        printf(round ? "," : "[");
        history.pairing_count += play_round(history, available, pairings + history.pairing_count,
                                            seed % 5 == 0, &random);
    }
    printf("]\n");
}

int main(void) {
    for (uint64_t seed = 0; seed < TOURNAMENTS; seed++) play_tournament(seed);
    return 0;
}
