/* The end of a game: its record, its players' ratings and its room's tally. */
#ifndef MEADOW_RESULTS_H
#define MEADOW_RESULTS_H

#include "room.h"

/* They go into one operation with the room, so they commit as one. Does not publish. `ranks` are as
 * if no one had forfeited, or NULL if the game ranks no one. */
void result_store(struct core *core, struct room *room, const uint8_t *ranks, const char *reason);

#endif
