/* What rooms need as time passes: their deadlines, leaving memory when idle, and expiry. */
#ifndef MEADOW_UPKEEP_H
#define MEADOW_UPKEEP_H

#include "rooms.h"

void rooms_do_upkeep(struct core *core);
/* Whether another room fits in memory, if need be in place of the one that is idle longest. */
bool rooms_make_space(struct core *core);

#endif
