/* Counts up a tournament's pairings. Pure. */
#ifndef MEADOW_STANDINGS_H
#define MEADOW_STANDINGS_H

#include "tournament_rows.h"

struct history {
    size_t entrant_count, pairing_count;
    const struct pairing *pairings;
};

struct place {
    uint16_t entrant, rank;
    uint32_t half_points, tiebreak_quarters;
    uint32_t games, wins, draws, forfeits, byes;
    uint32_t forfeits_in_a_row; /* Up to their latest game. */
    bool missed_last;           /* They were not there for their latest game, or did not stay. */
};

/* By entrant, without ranks or tiebreaks. Release with free. */
struct place *standings_count(struct history history);

enum tiebreak {
    TIEBREAK_OPPONENTS, /* Buchholz: the sum of the opponents' points. */
    TIEBREAK_BEATEN,    /* Sonneborn-Berger: that of those beaten, and half that of those drawn. */
};

/* Best first. Release with free. */
struct place *standings_rank(struct history history, enum tiebreak tiebreak);

#endif
