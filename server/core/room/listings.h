/* The rooms behind a listing's rows, without loading them. */
#ifndef MEADOW_LISTINGS_H
#define MEADOW_LISTINGS_H

#include "rooms.h"

/* Replays each row. This is the slow part, and needs nothing of the core's, so any thread may. */
void listing_decode(struct op_listing *listing, struct rulebook *rulebook, struct arena *arena);
/* The room in memory, which is newer, or else the decoded one. NULL if that is damaged. */
struct room *listing_room(struct core *core, const struct op_listing *listing, size_t index);
void listing_free(struct op_listing *listing);

#endif
