/* A visitor's name and key, and what the server says of them. */
#ifndef MEADOW_SSH_ACCOUNT_H
#define MEADOW_SSH_ACCOUNT_H

#include "origin.h"
#include "secrets.h"

struct account {
    const struct gateway *gateway;
    const struct origin *origin;
    char name[64];                /* The ssh user name, which need not be a good one. */
    char key_seed[KEY_SEED_SIZE]; /* From a key that has signed. Empty for a guest. */
    bool is_owner;                /* The server has taken this key for this name. */
};

/* Borrows from `account`. */
struct visitor account_visitor(const struct account *account);
/* Asks the server, and waits. It claims no name. Sets `is_owner`. False if the name is free, or the
 * server does not say, which leaves the client to tell the visitor why. */
bool account_is_anothers(struct account *account);
/* A server that cannot tell visitors apart gives them one allowance of sign-ups and tries at a
 * code, so the gateway shares it out. False if signing in would overspend this address's part. */
bool account_may_sign_in(struct account *account);

#endif
