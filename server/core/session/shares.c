#include "shares.h"

#include "allowance.h"

#include <stdlib.h>

enum { MINUTE_US = 60 * 1000 * 1000, CHALLENGES_PER_MINUTE = 10, EXAMINED_PER_NEW_SHARE = 2 };

uint64_t share_owner_of_address(const uint8_t address[16]) {
    uint64_t halves[2];
    memcpy(halves, address, sizeof halves);
    uint64_t mixed = (halves[0] ? halves[0] : halves[1]) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 32) | 1ULL << 63; /* No account's id has the top bit. */
}

static bool is_full(const struct core *core, const struct share *share) {
    return later(share->requests, later(share->chats, share->challenges)) <= core->real_ms * 1000;
}

/* Frees the oldest, or else puts it last. */
static void examine_oldest(struct core *core, bool regardless) {
    struct share *share = core->shares;
    HASH_DEL(core->shares, share);
    if (regardless || is_full(core, share))
        free(share);
    else
        HASH_ADD(hh, core->shares, owner, sizeof share->owner, share);
}

struct share *share_of(struct core *core, uint64_t owner) {
    struct share *share;
    HASH_FIND(hh, core->shares, &owner, sizeof owner, share);
    if (share) return share;
    for (int i = 0; i < EXAMINED_PER_NEW_SHARE && core->shares; i++) examine_oldest(core, false);
    share = allocate(sizeof *share);
    share->owner = owner;
    HASH_ADD(hh, core->shares, owner, sizeof owner, share);
    return share;
}

bool share_take_chat(struct core *core, int64_t account) {
    return allowance_take(&share_of(core, (uint64_t)account)->chats, core->real_ms,
                          MINUTE_US / core->settings->chats_per_minute, MINUTE_US);
}

bool share_take_challenge(struct core *core, int64_t account) {
    return allowance_take(&share_of(core, (uint64_t)account)->challenges, core->real_ms,
                          MINUTE_US / CHALLENGES_PER_MINUTE, MINUTE_US);
}

void shares_trim(struct core *core, bool all) {
    for (unsigned left = HASH_COUNT(core->shares); left && core->shares; left--)
        examine_oldest(core, all);
}
