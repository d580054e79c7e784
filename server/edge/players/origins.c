#include "origins.h"

#include "address_range.h"
#include "allowance.h"
#include "world.h"

#include <stdlib.h>

/* Past this many, an address is forgotten as soon as its last connection closes. */
enum { MAX_REMEMBERED = 200000 };
static const uint64_t HOUR_US = 3600ULL * 1000 * 1000;

struct origin {
    uint8_t prefix[16];
    uint32_t connections;
    uint64_t sign_ups;
    UT_hash_handle hh;
};

bool origin_enter(struct core *core, const struct peer *peer, struct origin **origin) {
    *origin = NULL;
    if (peer->trusted) return true;
    uint8_t prefix[16];
    address_origin(peer->address, prefix);
    struct origin *found;
    HASH_FIND(hh, core->origins, prefix, sizeof prefix, found);
    if (!found) {
        found = allocate(sizeof *found);
        memcpy(found->prefix, prefix, sizeof prefix);
        HASH_ADD(hh, core->origins, prefix, sizeof prefix, found);
    } else if (found->connections >= core->settings->connections_per_address) {
        return false;
    }
    found->connections++;
    *origin = found;
    return true;
}

static void forget_if_idle(struct core *core, struct origin *origin, bool regardless) {
    if (origin->connections || (!regardless && origin->sign_ups > core->real_ms * 1000)) return;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor.
    HASH_DEL(core->origins, origin);
    free(origin);
}

void origin_leave(struct core *core, struct origin *origin) {
    if (!origin) return;
    origin->connections--;
    forget_if_idle(core, origin, HASH_COUNT(core->origins) > MAX_REMEMBERED);
}

bool origin_take_sign_up(struct core *core, struct origin *origin) {
    return !origin || allowance_take(&origin->sign_ups, core->real_ms,
                                     HOUR_US / core->settings->new_accounts_per_hour, HOUR_US);
}

void origins_sweep(struct core *core, bool all) {
    for (struct origin *origin = core->origins, *next; origin; origin = next) {
        next = origin->hh.next;
        forget_if_idle(core, origin, all);
    }
}
