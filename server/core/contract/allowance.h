/* A token bucket, kept as the time at which it will be full again. 0 is full. */
#ifndef MEADOW_ALLOWANCE_H
#define MEADOW_ALLOWANCE_H

#include <stdbool.h>
#include <stdint.h>

/* Takes a token that needs `cost_us` to come back, from a bucket that fills in `window_us`. */
static inline bool allowance_take(uint64_t *full_at_us, uint64_t now_ms, uint64_t cost_us,
                                  uint64_t window_us) {
    uint64_t now_us = now_ms * 1000;
    uint64_t after_us = (*full_at_us > now_us ? *full_at_us : now_us) + cost_us;
    if (after_us > now_us + window_us) return false;
    *full_at_us = after_us;
    return true;
}

/* Takes a token even if it has yet to come back, and returns when it will have. */
static inline uint64_t allowance_borrow(uint64_t *full_at_us, uint64_t now_ms, uint64_t cost_us,
                                        uint64_t window_us) {
    if (allowance_take(full_at_us, now_ms, cost_us, window_us)) return now_ms;
    *full_at_us += cost_us;
    return (*full_at_us - window_us + 999) / 1000;
}

#endif
