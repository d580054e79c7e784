/* What an account has used lately, on all its connections. It outlives them, so reconnecting gains
 * nothing. Guests have one for each address. A share is forgotten once its allowances are full. */
#ifndef MEADOW_SHARES_H
#define MEADOW_SHARES_H

#include "context.h"

#include <uthash.h>

struct share {
    uint64_t owner;
    uint64_t requests, chats, challenges; /* Allowances. */
    UT_hash_handle hh;
};

/* The owner that an IPv4 address or an IPv6 /64 is. An account is the owner that its id is. */
uint64_t share_owner_of_address(const uint8_t address[16]);
/* Valid until the next call. */
struct share *share_of(struct core *core, uint64_t owner);
bool share_take_chat(struct core *core, int64_t account);
bool share_take_challenge(struct core *core, int64_t account);
/* Forgets those that are full, or with `all` every one. */
void shares_trim(struct core *core, bool all);

#endif
