/* Requests to the core on behalf of visits. They wait in line and only a few run at once, because
 * each takes time on the store's thread, which the players' commits need. */
#ifndef MEADOW_HTTP_QUERY_H
#define MEADOW_HTTP_QUERY_H

#include "guest.h"
#include "port.h"

struct query {
    struct http *http;
    const struct query_kind *kind;
    struct visit *visit;
    const char *subject; /* The end of the path, such as a room's name. */
    struct guest *guest; /* NULL while in line. Set it to NULL to keep the guest. */
    uint64_t started_ms;
    struct query *prev, *next;
};

struct query_kind {
    /* Optional: answers the visit without the core if it can, and returns whether it did. */
    bool (*shortcut)(struct query *query);
    /* Calls guest_ask. */
    void (*ask)(struct query *query);
    /* These answer the visit. `answer` sees only a Reply of the kind `expected`. */
    Meadow__Reply__KindCase expected;
    void (*answer)(struct query *query, const Meadow__Reply *reply);
    void (*fail)(struct visit *visit, const struct failure *failure);
};

/* Starts zeroed. Bounded by the port's connections, each of which has at most one query. */
struct queries {
    struct query *waiting, *running;
    size_t waiting_count, running_count;
};

/* `subject` must last as long as the visit. Fails it at once if the server is stopping or paused.
 */
void query_start(struct http *http, const struct query_kind *kind, struct visit *visit,
                 const char *subject);
/* Starts a few of those that wait. Returns whether it did anything. */
bool queries_advance(struct http *http);
/* Fails those that are out of time, or all if the server is stopping or paused. */
void queries_sweep(struct http *http);

/* A request's field for borrowed text. */
ProtobufCBinaryData query_text(const char *text);

#endif
