/* HTTP requests that the core must answer. They wait in line and only a few run at once, because
 * each takes time on the store's thread. */
#ifndef MEADOW_HTTP_LOOKUP_H
#define MEADOW_HTTP_LOOKUP_H

#include "site.h"

struct lookup {
    struct site *site;
    const struct lookup_kind *kind;
    struct exchange *exchange;
    const char *subject; /* The end of the path, such as a room's name. */
    struct inbox *inbox; /* NULL while in line. `answer` may take it, and leave NULL. */
    uint64_t started_ms;
    struct lookup *prev, *next;
};

struct lookup_kind {
    /* Optional: answers without the core if it can, and returns whether it did. */
    bool (*shortcut)(struct lookup *lookup);
    /* Subscribes the lookup's inbox. */
    struct subscription *(*ask)(struct lookup *lookup, struct core *core);
    /* Gets the Reply, unless that is an error. */
    void (*answer)(struct lookup *lookup, const Meadow__Reply *reply);
    /* Optional: the page that a browser gets with a failure. It asks again, and shows the cause. */
    const char *page;
};

/* `subject` must last as long as the exchange. */
void lookup_start(struct site *site, const struct lookup_kind *kind, struct exchange *exchange,
                  const char *subject);
/* Starts a few of those that wait. Returns whether it did anything. */
bool lookups_advance(struct site *site);
/* Fails those that are out of time, or all if the server is stopping or paused. */
void lookups_sweep(struct site *site);

#endif
