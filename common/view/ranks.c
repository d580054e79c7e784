#include "ranks.h"

#include "view.h"

#include <assert.h>
#include <string.h>

void ranks_after_forfeits(uint8_t ranks[], size_t players, uint32_t forfeit_mask) {
    assert(players <= VIEW_MAX_SEATS);
    if (!forfeit_mask) return;
    unsigned order[VIEW_MAX_SEATS];
    for (size_t i = 0; i < players; i++)
        order[i] = forfeit_mask >> i & 1 ? UINT8_MAX + 1 : ranks[i];
    for (size_t i = 0; i < players; i++) {
        ranks[i] = 1;
        for (size_t other = 0; other < players; other++)
            if (order[other] < order[i]) ranks[i]++;
    }
}

uint32_t ranks_winner(const uint8_t ranks[], size_t players) {
    uint32_t winner = 0;
    for (uint32_t i = 0; i < players; i++) {
        if (ranks[i] != 1) continue;
        if (winner) return 0;
        winner = i + 1;
    }
    return winner;
}

bool reason_ranks_no_one(const char *reason) {
    return strcmp(reason, "abandoned") == 0 || strcmp(reason, "aborted") == 0 ||
           strcmp(reason, "forfeit") == 0 || strcmp(reason, "cancelled") == 0;
}
