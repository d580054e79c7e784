/* Limits for each IPv4 address or IPv6 /64. NULL stands for a trusted peer, which has none. */
#ifndef MEADOW_ORIGINS_H
#define MEADOW_ORIGINS_H

#include "core.h"

#include <uthash.h>

struct origin {
    uint8_t prefix[16];
    uint32_t connections;
    uint64_t sign_ups;
    UT_hash_handle hh;
};

/* Counts a connection. False if its address has too many. */
bool origin_enter(struct origin **origins, const struct peer *peer, uint32_t limit,
                  struct origin **origin);
void origin_leave(struct origin **origins, struct origin *origin, uint64_t now_ms);
/* Forgets addresses that have nothing left to remember. */
void origins_sweep(struct origin **origins, uint64_t now_ms);

#endif
