/* Takes an erased account out of the rooms in memory. The store does the same for the others. */
#ifndef MEADOW_ERASURE_H
#define MEADOW_ERASURE_H

#include "room.h"

/* Returns how many rooms changed. */
size_t erasure_apply(struct core *core, int64_t account, const char *name);
/* Gives up the erased seats of a room that has just been loaded or made, which the erasure itself
 * may not have reached. The room may close. */
void erasure_finish(struct core *core, struct room *room);

#endif
