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

#endif
