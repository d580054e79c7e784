/* What rooms need as time passes: their deadlines, leaving memory when idle, and expiry. */
#ifndef MEADOW_UPKEEP_H
#define MEADOW_UPKEEP_H

#include "rooms.h"

void rooms_do_upkeep(struct core *core);

#endif
