/* Who plays whom next. Pure. Each fills in `first` and `second` of new pairings, of which `out` has
 * room for one for every two entrants and one more, and returns how many it made. */
#ifndef MEADOW_PAIRING_H
#define MEADOW_PAIRING_H

#include "standings.h"

/* How many waves of games give each pair a game in each seat. */
size_t round_robin_waves(size_t entrant_count);
/* Waves are numbered from 0, through all the rounds. One who sits out gets no pairing. */
size_t pair_round_robin(size_t entrant_count, size_t wave, struct pairing *out);

/* Pairs the `available` by their points. No one meets an opponent again or has a second bye if
 * there is any way round it. Short of that, no one has a seat three times more than the other. */
size_t pair_swiss(struct history history, const bool *available, struct pairing *out);

#endif
