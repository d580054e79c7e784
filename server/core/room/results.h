/* The end of a game: its record, its players' ratings and its room's tally. */
#ifndef MEADOW_RESULTS_H
#define MEADOW_RESULTS_H

#include "room.h"

/* They go into one operation with the room, so they commit as one. Does not publish. */
void result_store(struct core *core, struct room *room, int winner, const char *reason);

#endif
