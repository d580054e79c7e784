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
    const char *subject; /* The end of the path, such as a room's name. */
    struct inbox *inbox; /* NULL while in line. `answer` may take it, and leave NULL. */
    struct findings found;
    struct json_writer writer; /* It has no fields until there is JSON to write. */
    struct fair_turn *turn, *writing_turn;
    bool running;
    uint64_t started_ms;
    struct lookup *prev, *next;
};

/* Calls lookup_ask for the next thing that `found` lacks. Returns false if it lacks nothing. */
typedef bool lookup_question(struct lookup *lookup);
/* Answers the exchange from `found`, or else sets up `writer` to do that. */
typedef void lookup_answer(struct lookup *lookup);

struct lookup_kind {
    /* Optional: answers without the core if it can, and returns whether it did. */
    bool (*shortcut)(struct lookup *lookup);
    lookup_question *ask;
    lookup_answer *answer; /* Not if any Reply is an error. */
    /* Whether a browser gets the page with a failure. It asks again, and shows the cause. */
    bool has_page;
};

/* `subject` must last as long as the exchange. */
void lookup_start(struct site *site, const struct lookup_kind *kind, struct exchange *exchange,
                  const char *subject);
/* Puts a request to the core. `kind` says which field of Request `body` is. Returns true. */
bool lookup_ask(struct lookup *lookup, Meadow__Request__KindCase kind, void *body);
/* After another question: adds a room to `found.states`, even if it has gone. Returns true. */
bool lookup_ask_for_state(struct lookup *lookup, const char *room, const char *secret);
/* Each does one step of one lookup, and returns whether there was any to do. */
bool lookups_start_one(struct site *site);
bool lookups_write(struct site *site);
/* Fails those that are out of time, or all if the server is stopping or paused. */
void lookups_sweep(struct site *site);

#endif
