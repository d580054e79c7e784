#include "http_places.h"

#include "buffer.h"

#include <netinet/in.h>
#include <uthash.h>

struct address_count {
    struct in6_addr prefix;
    size_t count;
    UT_hash_handle hh;
};

size_t place_take(struct places *places, const uint8_t address[16], struct place *place) {
    struct in6_addr prefix;
    memcpy(&prefix, address, sizeof prefix);
    if (!IN6_IS_ADDR_V4MAPPED(&prefix)) memset(prefix.s6_addr + 8, 0, 8);
    *place = (struct place){.places = places};
    HASH_FIND(hh, places->addresses, &prefix, sizeof prefix, place->address);
    if (!place->address) {
        place->address = allocate(sizeof *place->address);
        place->address->prefix = prefix;
        HASH_ADD(hh, places->addresses, prefix, sizeof prefix, place->address);
    }
    places->taken++;
    return ++place->address->count;
}

void place_give_back(struct place *place) {
    if (!place->places) return;
    place->places->taken--;
    if (--place->address->count == 0) {
        HASH_DEL(place->places->addresses, place->address);
        free(place->address);
    }
    *place = (struct place){0};
}
