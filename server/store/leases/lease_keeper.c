#include "lease_keeper.h"

enum { RENEWALS_PER_LEASE = 12, LONGEST_PACE_MS = 4000 };

/* A long lease must not slow the news of other nodes and of operators' commands. */
uint32_t lease_interval_ms(const struct lease_keeper *keeper, uint32_t times) {
    return (keeper->length_ms < LONGEST_PACE_MS ? keeper->length_ms : LONGEST_PACE_MS) / times;
}

bool lease_is_fresh(const struct lease_keeper *keeper, uint64_t now_ms) {
    return keeper->held && now_ms - keeper->renewed_ms < lease_patience_ms(keeper->length_ms);
}

void lease_note_health(struct lease_keeper *keeper, uint64_t now_ms, bool worse_off) {
    if (!worse_off) keeper->well_ms = now_ms;
    keeper->stranded = now_ms - keeper->well_ms > lease_patience_ms(keeper->length_ms);
}

bool lease_start_renewal(struct lease_keeper *keeper, uint64_t now_ms, bool connected,
                         struct batch *batch) {
    bool early = now_ms - keeper->renewed_ms < lease_interval_ms(keeper, RENEWALS_PER_LEASE);
    if (keeper->renewing || (keeper->held && early)) return false;
    /* Cut off from the others, it would keep its rooms from everyone. */
    bool useless = keeper->stranded && !connected;
    batch->resigns = useless && !keeper->resigned;
    keeper->resigned = useless;
    return keeper->renewing = true;
}

void lease_end_renewal(struct lease_keeper *keeper, uint64_t now_ms) {
    keeper->renewing = false;
    keeper->held = true;
    keeper->renewed_ms = now_ms;
}
