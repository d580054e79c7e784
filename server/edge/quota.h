/* What each address is using of one port: its connections, and an allowance that outlasts them. An
 * address is an IPv4 address or an IPv6 /64. Reads no clock. */
#ifndef MEADOW_QUOTA_H
#define MEADOW_QUOTA_H

#include <stddef.h>
#include <stdint.h>
#include <uthash.h>

/* Past this many, an address is forgotten as soon as its last connection closes. */
enum { QUOTAS_MAX_REMEMBERED = 200000 };

struct quota {
    uint8_t prefix[16];
    uint32_t connections;
    uint32_t slots; /* Of those, the ones that are signing in; or for HTTP, the streams. */
    uint32_t pass, read_in_pass; /* For socket.c. */
    /* For allowance_take: players spend it on sign-ups, and HTTP on requests. */
    uint64_t allowance;
    UT_hash_handle hh;
};

/* Starts zeroed. */
struct quotas {
    struct quota *table;
};

/* The most slots that one address may hold while `left` are free, so that it leaves the others an
 * eighth of what it could have had. */
static inline size_t quota_share(size_t left) {
    return 7 * left;
}

/* Counts a connection. Returns NULL if the address already has `max_connections`. */
struct quota *quota_enter(struct quotas *quotas, const uint8_t address[16], size_t max_connections);
void quota_leave(struct quotas *quotas, struct quota *quota, uint64_t now_ms);
/* Forgets the addresses that have no connection and a full allowance. */
void quotas_sweep(struct quotas *quotas, uint64_t now_ms);
/* Every connection must have left. */
void quotas_free(struct quotas *quotas);

#endif
