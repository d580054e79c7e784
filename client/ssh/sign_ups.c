#include "sign_ups.h"

#include "support.h"

#include <sodium.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum { COUNTERS = 65536, HOUR_MS = 3600 * 1000 };

struct sign_ups {
    uint8_t hash_key[crypto_shorthash_KEYBYTES]; /* So that no one can pick whose count to share. */
    _Atomic uint64_t counters[COUNTERS];         /* The hour in the upper half, the count below. */
};

struct sign_ups *sign_ups_new(void) {
    struct sign_ups *sign_ups =
        mmap(NULL, sizeof *sign_ups, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (sign_ups == MAP_FAILED) return NULL;
    crypto_shorthash_keygen(sign_ups->hash_key);
    return sign_ups;
}

uint32_t sign_ups_add(struct sign_ups *sign_ups, const struct origin *origin, uint32_t tries) {
    uint64_t hash = 0, this_hour = (uint64_t)(lib_now_ms() / HOUR_MS) << 32;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)origin->network, strlen(origin->network),
                     sign_ups->hash_key);
    _Atomic uint64_t *counter = &sign_ups->counters[hash % COUNTERS];
    uint64_t seen = *counter;
    if (seen < this_hour) atomic_compare_exchange_strong(counter, &seen, this_hour);
    return (uint32_t)atomic_fetch_add(counter, tries) + tries;
}
