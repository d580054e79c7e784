/* Chooses among the keys that an ssh client offers in turn. Only a key that has signed counts.
 *
 * One is taken at once if it owns the name, or the name is free. But a client never says which key
 * is its last, and if none owns the name the visitor must still get in, to give a link code or to
 * be told why not. So the first such key is kept in reserve and gets a "partial success", upon
 * which OpenSSH offers the others and then that one again. Other clients go on to
 * keyboard-interactive, which asks nothing and takes the reserve. With no reserve, that makes the
 * visitor a guest. */
#ifndef MEADOW_SSH_KEY_CHOICE_H
#define MEADOW_SSH_KEY_CHOICE_H

#include "account.h"

/* Starts zeroed, but for the account's gateway and origin. */
struct key_choice {
    struct account account; /* The reserve, until one is `chosen`. */
    bool chosen;
    unsigned keys_tried;
};

/* Returns an ssh_auth_e, as libssh's callback for a public key does. */
int key_choice_offer(struct key_choice *choice, const char *user, ssh_key key, char signature);
/* The client has no more keys. */
void key_choice_settle(struct key_choice *choice);

#endif
