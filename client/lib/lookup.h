/* Looks up a host's name without blocking. The C library's resolver has no such form, so each
 * lookup runs on a thread of its own, which touches nothing else and takes no signal. */
#ifndef MEADOW_LIB_LOOKUP_H
#define MEADOW_LIB_LOOKUP_H

#include "invite.h"

#include <netdb.h>

struct lookup;

struct lookup_answer {
    struct addrinfo *addresses; /* Release with freeaddrinfo. NULL on failure. */
    int cause;                  /* Then an errno, or 0 to use `reason`. */
    const char *reason;         /* Static. */
};

/* The answer for a host that is written as an IP address, which needs no lookup. Else NULL. */
struct addrinfo *lookup_numeric(const struct host_port *address);

/* `*fd`, which the caller closes, becomes readable when the answer is in. NULL, with errno set, if
 * there is no thread or descriptor to be had. */
struct lookup *lookup_start(const struct host_port *address, int *fd);
/* False while the lookup runs. Gives its answer once. */
bool lookup_take(struct lookup *lookup, struct lookup_answer *answer);
/* Does not wait: a lookup that is still running frees itself. Takes NULL. */
void lookup_release(struct lookup *lookup);

#endif
