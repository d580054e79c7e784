#include "places.h"

#include "address_range.h"
#include "allowance.h"
#include "buffer.h"

#include <netinet/in.h>
#include <uthash.h>

enum { BURST_US = 5 * 1000 * 1000 };

struct address_count {
    struct in6_addr prefix;
    size_t count;
    uint64_t full_at_us;
    UT_hash_handle hh;
};

static struct in6_addr prefix_of(const uint8_t address[16]) {
    struct in6_addr prefix;
    address_origin(address, prefix.s6_addr);
    return prefix;
}

static struct address_count *find(const struct places *places, struct in6_addr prefix) {
    struct address_count *found;
    HASH_FIND(hh, places->addresses, &prefix, sizeof prefix, found);
    return found;
}

static void forget(struct places *places, struct address_count *address) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor. */
    HASH_DEL(places->addresses, address);
    free(address);
}

size_t places_held_by(const struct places *places, const uint8_t address[16]) {
    const struct address_count *found = find(places, prefix_of(address));
    return found ? found->count : 0;
}

void place_take(struct places *places, const uint8_t address[16], struct place *place) {
    struct in6_addr prefix = prefix_of(address);
    *place = (struct place){places, find(places, prefix)};
    if (!place->address) {
        place->address = allocate(sizeof *place->address);
        place->address->prefix = prefix;
        HASH_ADD(hh, places->addresses, prefix, sizeof prefix, place->address);
    }
    places->taken++;
    place->address->count++;
}

void place_give_back(struct place *place) {
    struct places *places = place->places;
    if (!places) return;
    places->taken--;
    if (--place->address->count == 0 && HASH_COUNT(places->addresses) > PLACES_MAX_REMEMBERED)
        forget(places, place->address);
    *place = (struct place){0};
}

bool place_spend(struct place *place, uint64_t now_ms, uint64_t cost_us) {
    return allowance_take(&place->address->full_at_us, now_ms, cost_us, BURST_US);
}

void places_sweep(struct places *places, uint64_t now_ms) {
    for (struct address_count *address = places->addresses, *next; address; address = next) {
        next = address->hh.next;
        if (!address->count && address->full_at_us / 1000 < now_ms) forget(places, address);
    }
}

void places_free(struct places *places) {
    places_sweep(places, UINT64_MAX);
}
