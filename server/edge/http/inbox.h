/* Holds what a subscription has heard until HTTP's turn. The core tells it while players are still
 * waiting for their moves, which is no time to render anything. */
#ifndef MEADOW_HTTP_INBOX_H
#define MEADOW_HTTP_INBOX_H

#include "core.h"

/* Starts zeroed. */
struct inboxes {
    struct inbox *ready;
};

/* `event` is NULL once the subscription has ended, and the reader must then free the inbox. */
typedef void inbox_reader(void *owner, const Meadow__Event *event);

struct inbox {
    struct inboxes *all;
    inbox_reader *read; /* This and `owner` may be changed between events. */
    void *owner;
    struct subscription *subscription; /* NULL once it has ended. */
    bool overflowed; /* It ended because events came faster than they were read. */
    struct letter *letters;
    size_t bytes;
    struct inbox *prev, *next; /* `prev` is NULL unless it is ready. */
};

/* Give the result a subscription, with inbox_keep as its listener. */
struct inbox *inbox_open(struct inboxes *all, inbox_reader *read, void *owner);
core_listener inbox_keep;
/* May be called by its own reader. */
void inbox_free(struct inbox *inbox);
/* Passes on one event, from each inbox in turn, and returns whether there was one. */
bool inboxes_deliver(struct inboxes *all);

#endif
