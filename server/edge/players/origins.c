#include "origins.h"

#include "address_range.h"

#include <stdlib.h>

/* Past this many, an address is forgotten as soon as its last connection closes. */
enum { MAX_REMEMBERED = 200000 };

bool origin_enter(struct origin **origins, const struct peer *peer, uint32_t limit,
                  struct origin **origin) {
    *origin = NULL;
    if (peer->trusted) return true;
    uint8_t prefix[16];
    address_origin(peer->address, prefix);
    struct origin *found;
    HASH_FIND(hh, *origins, prefix, sizeof prefix, found);
    if (!found) {
        found = allocate(sizeof *found);
        memcpy(found->prefix, prefix, sizeof prefix);
        HASH_ADD(hh, *origins, prefix, sizeof prefix, found);
    } else if (found->connections >= limit) {
        return false;
    }
    found->connections++;
    *origin = found;
    return true;
}

static void forget_if_idle(struct origin **origins, struct origin *origin, uint64_t now_ms) {
    if (origin->connections || origin->sign_ups / 1000 > now_ms) return;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor.
    HASH_DEL(*origins, origin);
    free(origin);
}

void origin_leave(struct origin **origins, struct origin *origin, uint64_t now_ms) {
    if (!origin) return;
    origin->connections--;
    forget_if_idle(origins, origin, HASH_COUNT(*origins) > MAX_REMEMBERED ? UINT64_MAX : now_ms);
}

void origins_sweep(struct origin **origins, uint64_t now_ms) {
    for (struct origin *origin = *origins, *next; origin; origin = next) {
        next = origin->hh.next;
        forget_if_idle(origins, origin, now_ms);
    }
}
