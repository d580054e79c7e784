/* The loop's half of a lease (see lease.h): when to renew it, how far to trust it, and when to give
 * it up. Reads no clock and does no I/O. */
#ifndef MEADOW_LEASE_KEEPER_H
#define MEADOW_LEASE_KEEPER_H

#include "batch.h"

/* Starts zeroed, but for the length. */
struct lease_keeper {
    uint32_t length_ms;
    bool held, renewing, resigned;
    bool stranded; /* For a while, this node has lacked an engine that another still has. */
    uint64_t renewed_ms, well_ms;
};

/* How long trouble is put up with. The other half of the lease is for acting on it. */
static inline uint32_t lease_patience_ms(uint32_t length_ms) {
    return length_ms / 2;
}

/* For what is done this many times in a lease. */
uint32_t lease_interval_ms(const struct lease_keeper *keeper, uint32_t times);
bool lease_is_fresh(const struct lease_keeper *keeper, uint64_t now_ms);
void lease_note_health(struct lease_keeper *keeper, uint64_t now_ms, bool worse_off);
/* If true, add OP_MEMBERSHIP to `batch`, and call lease_end_renewal with its answer. */
bool lease_start_renewal(struct lease_keeper *keeper, uint64_t now_ms, bool connected,
                         struct batch *batch);
void lease_end_renewal(struct lease_keeper *keeper, uint64_t now_ms);

#endif
