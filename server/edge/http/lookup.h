/* HTTP requests that the core must answer. Each takes time in the store, so only a few run at once,
 * and addresses take turns. */
#ifndef MEADOW_HTTP_LOOKUP_H
#define MEADOW_HTTP_LOOKUP_H

#include "json_writer.h"
#include "site.h"

struct lookup {
    struct site *site;
    const struct lookup_kind *kind;
    struct exchange *exchange;
    const char *subject;        /* The end of the path, such as a room's name. */
    struct inbox *inbox;        /* NULL while in line. `answer` may take it, and leave NULL. */
    struct json_writer *writer; /* NULL until there is JSON to write. */
    struct fair_turn *turn, *writing_turn;
    bool running;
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
/* Serves as a kind's `answer`, for the Replies that a json_writer takes. */
void lookup_answer_json(struct lookup *lookup, const Meadow__Reply *reply);
/* Each does one step of one lookup, and returns whether there was any to do. */
bool lookups_start_one(struct site *site);
bool lookups_write(struct site *site);
/* Fails those that are out of time, or all if the server is stopping or paused. */
void lookups_sweep(struct site *site);

#endif
