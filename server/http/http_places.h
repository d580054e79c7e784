/* Counts a port's connections, in all and by address. */
#ifndef MEADOW_HTTP_PLACES_H
#define MEADOW_HTTP_PLACES_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct places {
    size_t taken;
    struct address_count *addresses;
};

/* One connection's. Zeroed for none. */
struct place {
    struct places *places;
    struct address_count *address;
};

/* Returns how many places the IPv4 address or IPv6 /64 now has. */
size_t place_take(struct places *places, const uint8_t address[16], struct place *place);
void place_give_back(struct place *place);

#endif
