/* A block of network addresses. IPv4 is held mapped into IPv6. */
#ifndef MEADOW_ADDRESS_RANGE_H
#define MEADOW_ADDRESS_RANGE_H

#include "admin.pb-c.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct address_range {
    uint8_t address[16];
    unsigned bits;
};

static inline bool address_range_holds(const struct address_range *range,
                                       const uint8_t address[16]) {
    size_t whole = range->bits / 8, rest = range->bits % 8;
    if (memcmp(range->address, address, whole) != 0) return false;
    return !rest || (range->address[whole] ^ address[whole]) >> (8 - rest) == 0;
}

/* False if there is no range, or it is malformed. */
static inline bool address_range_from_wire(const Meadow__AddressRange *wire,
                                           struct address_range *range) {
    if (!wire || wire->address.len != sizeof range->address || wire->bits > 128) return false;
    memcpy(range->address, wire->address.data, sizeof range->address);
    range->bits = wire->bits;
    return true;
}

#endif
