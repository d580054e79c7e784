/* One listening socket, with libmicrohttpd on the server's loop. Limits connections, requests and
 * their time, and hands each well-formed GET or HEAD to a router. */
#ifndef MEADOW_HTTP_PORT_H
#define MEADOW_HTTP_PORT_H

#include "places.h"
#include "response.h"

#include <uv.h>

enum {
    /* A taken socket has two descriptors until the next port_run. Take no more in between. */
    PORT_MAX_HANDING_OVER = 16,
    PORT_STATUS_CLASSES = 6,
};

/* A connection, and the request on it that is being answered. */
struct visit;
struct http;

/* Ends, at once or later, in one of the four functions that answer, after which the visit must not
 * be used. `path` and the visit's other strings last until then. */
typedef void port_router(struct http *http, struct visit *visit, const char *path);

struct port {
    struct http *http;
    port_router *router;
    struct MHD_Daemon *daemon; /* NULL if the port is not open. */
    int listener;
    uv_poll_t accepting, serving;
    struct places places;
    size_t max_connections;
    struct visit *visits; /* By deadline. */
    bool due;
    uint64_t responses[PORT_STATUS_CLASSES]; /* By the status's first digit. */
    uint64_t refusals[REFUSAL_KINDS];
};

/* With a `listener` of -1 the port stays shut, and the other functions do nothing. */
void port_open(struct port *port, struct http *http, int listener, port_router *router,
               size_t max_connections);
/* Returns whether it did anything. */
bool port_run(struct port *port);
/* Ends the connections that are out of time. */
void port_sweep(struct port *port);
/* Every visit must have been answered, and the router must now answer at once: libmicrohttpd
 * aborts if it is stopped while a request waits. */
void port_close(struct port *port);
/* Call once the taken sockets have given their places back. */
void port_free(struct port *port);
/* Counts a refusal, and returns what to answer with. */
const struct failure *port_refusal(struct port *port, enum refusal refusal);

/* From the query string. "" if it is absent. */
const char *visit_argument(const struct visit *visit, const char *name);
/* Whether the argument is there, and is not turned off. */
bool visit_flag(const struct visit *visit, const char *name);
/* As request_accepts. */
bool visit_accepts(const struct visit *visit, const char *type);
bool visit_is_head(const struct visit *visit);
/* Charges the visit's address for a question to the core. False if it has asked too many. */
bool visit_pay_for_lookup(struct visit *visit);

/* `body` is as for response_make. */
void visit_answer(struct visit *visit, unsigned status, const char *type, const void *body,
                  size_t size);
/* Takes over `body`. */
void visit_answer_json(struct visit *visit, unsigned status, json_t *body);
/* As JSON under /api/, and elsewhere as a line of text. */
void visit_fail(struct visit *visit, const struct failure *failure);

/* A connection that libmicrohttpd has let go of. */
struct taken_socket {
    int socket;
    bool chunked; /* Whether the client knows chunked bodies. */
    struct place place;
};

/* For a stream: an idle one then costs a socket and no buffers, and its end is noticed at once.
 * Returns false if the port has no room beside its `streams`, and has then refused the visit. */
bool visit_take_socket(struct visit *visit, size_t streams, struct taken_socket *taken);

#endif
