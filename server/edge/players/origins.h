/* Limits for each IPv4 address or IPv6 /64. NULL stands for a trusted peer, which has none. */
#ifndef MEADOW_ORIGINS_H
#define MEADOW_ORIGINS_H

#include "core.h"

struct origin;

/* Counts a connection. False if its address has too many. */
bool origin_enter(struct core *core, const struct peer *peer, struct origin **origin);
void origin_leave(struct core *core, struct origin *origin);
bool origin_take_sign_up(struct core *core, struct origin *origin);
/* Forgets addresses that have nothing left to remember, or all of them. */
void origins_sweep(struct core *core, bool all);

#endif
