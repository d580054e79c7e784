/* An HTTP port and its connections, on each of which requests are read and answered one at a time.
 * Limits connections, requests and their time, and hands each good GET or HEAD to a router. */
#ifndef MEADOW_HTTP_EXCHANGE_H
#define MEADOW_HTTP_EXCHANGE_H

#include "engine.h"
#include "port.h"
#include "request.h"
#include "response.h"
#include "settings.h"

#include <jansson.h>

struct exchange;
struct site;

/* Ends, at once or later, in one of the functions that answer. The exchange lasts until then, even
 * if its client goes, and must not be used afterwards. */
typedef void http_router(struct site *site, struct exchange *exchange);

/* Starts zeroed but for the first five. */
struct http_port {
    struct engine *engine;
    const struct settings *settings;
    struct site *site;
    http_router *router;
    size_t max_connections;

    struct port port;
    struct exchange *timed;  /* Those that wait for their client, oldest first. */
    struct fair_queue ready; /* Those with a whole request. */
    uint64_t responses[6];   /* By the status's first digit. */
    uint64_t refusals[REFUSAL_KINDS];
};

/* A connection, and the request on it that is being answered. */
struct exchange {
    struct http_port *port;
    struct socket *socket;
    struct request request;
    struct buffer input;    /* The request's head, and what the client has sent ahead. */
    size_t head_size;       /* 0 until it is whole. */
    struct fair_turn *turn; /* NULL unless it is ready. */
    uint64_t since_ms;
    /* The other end's. While a proxy's request is answered, the socket has its visitor's. */
    uint8_t peer[16];
    struct exchange *prev, *next; /* `prev` is NULL unless it is timed. */
};

void http_port_open(struct http_port *port, int listener);
/* Routes one request, and returns whether there was one. */
bool http_port_serve(struct http_port *port);
/* Ends one connection that is out of time, and returns whether there was one. */
bool http_port_time_out(struct http_port *port);
/* The router must have answered every request, and must now answer at once. */
void http_port_close(struct http_port *port);
/* Counts a refusal, and returns what to answer with. */
const struct failure *http_port_refusal(struct http_port *port, enum refusal refusal);

/* Whether the address of any socket of the port is banned, and not exempt. */
bool http_port_bans(const struct http_port *port, const struct socket *socket);

/* Charges the client's address for a question to the core. False if it has asked too many. */
bool exchange_pay_for_lookup(struct exchange *exchange);

/* With a NULL `body` the length is left unsaid, as suits HEAD on a stream. */
void exchange_answer(struct exchange *exchange, unsigned status, const char *type, const void *body,
                     size_t size);
void exchange_answer_content(struct exchange *exchange, unsigned status, struct content content,
                             const void *body, size_t size);
/* Takes over `body`. */
void exchange_answer_json(struct exchange *exchange, unsigned status, json_t *body);
/* As JSON under /api/, and elsewhere as a line of text. */
void exchange_fail(struct exchange *exchange, const struct failure *failure);
/* Leaves the answer, which counts as a success, to the socket's next owner. Adds what the client
 * has sent behind its request to `early`, unless that is NULL. */
struct socket *exchange_hand_over(struct exchange *exchange, struct buffer *early);

#endif
