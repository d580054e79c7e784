/* Counts a port's connections, in all and by address, and each address's requests. An address is
 * an IPv4 address or an IPv6 /64. Reads no clock. */
#ifndef MEADOW_HTTP_PLACES_H
#define MEADOW_HTTP_PLACES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Past this many, an address is forgotten as soon as its last connection closes. */
enum { PLACES_MAX_REMEMBERED = 50000 };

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

size_t places_held_by(const struct places *places, const uint8_t address[16]);
void place_take(struct places *places, const uint8_t address[16], struct place *place);
void place_give_back(struct place *place);
/* Takes from the address's allowance, which outlasts its connections. It fills by one second each
 * second, up to five. False if too little is left. */
bool place_spend(struct place *place, uint64_t now_ms, uint64_t cost_us);
/* Forgets the addresses that have no connection and a full allowance. */
void places_sweep(struct places *places, uint64_t now_ms);
/* Every place must have been given back. */
void places_free(struct places *places);

#endif
