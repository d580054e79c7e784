/* Counts each address's tries at a new account this hour, in memory that forked processes share.
 * The table has a fixed size, so two addresses may, rarely, share a count. */
#ifndef MEADOW_SSH_SIGN_UPS_H
#define MEADOW_SSH_SIGN_UPS_H

#include "origin.h"

/* Lasts as long as the process. NULL on failure. */
struct sign_ups *sign_ups_new(void);
/* Returns the address's count for this hour, with `tries` more. */
uint32_t sign_ups_add(struct sign_ups *sign_ups, const struct origin *origin, uint32_t tries);

#endif
