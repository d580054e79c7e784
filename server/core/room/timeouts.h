/* What happens to a game by itself: a tick, a turn that passes, a flag that falls. */
#ifndef MEADOW_TIMEOUTS_H
#define MEADOW_TIMEOUTS_H

#include "room.h"

/* Makes the change if it is due, and publishes it. */
void timeouts_apply(struct core *core, struct room *room);

#endif
