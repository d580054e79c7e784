/* Someone who wants any opponent waits in a room of their own. It is in the queue only while they
 * are connected, and each account has at most one there. */
#ifndef MEADOW_SEARCHES_H
#define MEADOW_SEARCHES_H

#include "room.h"

enum { MAX_SEARCHES = 2000 };

struct search {
    struct room *room;
    uint64_t since_ms;
    struct search *prev, *next;
};

struct lobby {
    struct search *searches; /* Oldest first. */
    uint64_t sweep_due_ms;
};

/* The seeking room that suits the account best, which may be its own or still loading. */
struct room *searches_find(struct core *core, const struct account *account,
                           const struct terms *terms);
/* Queues a room that is still being stored, so that the next to come waits for it. */
void search_begin(struct core *core, struct room *room);
/* Call when a seeking room has changed, or gone. */
void search_update(struct core *core, struct room *room);
/* Closes the room in which the account seeks, unless it is `except`. */
void search_withdraw(struct core *core, const struct account *account, const struct room *except);
/* Pairs those whose range of ratings has widened enough. */
void searches_sweep(struct core *core);

#endif
