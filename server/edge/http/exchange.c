#include "exchange.h"

#include "allowance.h"
#include "forwarded.h"
#include "text.h"

#include <utlist.h>

enum {
    READ_BYTES = 4096,
    MAX_UNSENT_KERNEL_BYTES = 16 * 1024,
    MESSAGE_SIZE = 512,
    /* Of one of http.requests_per_second. A request that is a lookup pays both. */
    REQUEST_TENTHS = 1,
    LOOKUP_TENTHS = 9,
    BURST_US = 5 * 1000 * 1000,
};

static uint64_t now_ms(const struct http_port *port) {
    return uv_now(engine_loop(port->engine));
}

static void stop_clock(struct exchange *exchange) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    if (exchange->prev) DL_DELETE(exchange->port->timed, exchange);
    exchange->prev = NULL;
}

static void restart_clock(struct exchange *exchange) {
    stop_clock(exchange);
    DL_APPEND(exchange->port->timed, exchange);
    exchange->since_ms = now_ms(exchange->port);
}

static void free_exchange(void *owner) {
    struct exchange *exchange = owner;
    stop_clock(exchange);
    fair_turn_end(&exchange->turn);
    buffer_free(&exchange->input);
    free(exchange);
}

/* ---- Reading */

/* Nothing more is read until the request has been answered, so the socket cannot close before. */
static void look_for_request(struct exchange *exchange, size_t searched) {
    struct buffer *input = &exchange->input;
    size_t blank = 0, max_bytes = exchange->port->settings->http.header_bytes;
    while (blank < input->size && (input->data[blank] == '\r' || input->data[blank] == '\n'))
        blank++;
    if (blank) buffer_consume(input, blank);
    size_t size = input->size < max_bytes ? input->size : max_bytes;
    exchange->head_size = request_head_size((struct bytes){input->data, size}, searched);
    bool ready = exchange->head_size || size == max_bytes;
    socket_set_reading(exchange->socket, !ready);
    if (!ready) return;
    stop_clock(exchange);
    exchange->turn = socket_queue(exchange->socket, &exchange->port->ready, exchange);
}

static void on_readable(void *owner) {
    struct exchange *exchange = owner;
    uint8_t bytes[READ_BYTES];
    ssize_t size = socket_read(exchange->socket, bytes, sizeof bytes);
    if (size < 0) socket_close(exchange->socket);
    if (size <= 0) return;
    buffer_append(&exchange->input, bytes, (size_t)size);
    look_for_request(exchange, exchange->input.size - (size_t)size);
}

static bool is_forwarded(const struct exchange *exchange) {
    return memcmp(exchange->peer, exchange->socket->address, sizeof exchange->peer) != 0;
}

/* A proxy may use one connection for one visitor after another. */
static void await_next_request(void *owner) {
    struct exchange *exchange = owner;
    if (is_forwarded(exchange)) socket_drop_quota(exchange->socket);
    memcpy(exchange->socket->address, exchange->peer, sizeof exchange->peer);
    buffer_consume(&exchange->input, exchange->head_size);
    if (!exchange->input.size) buffer_free(&exchange->input);
    exchange->request = (struct request){0};
    restart_clock(exchange);
    look_for_request(exchange, 0);
}

/* ---- Answering */

void exchange_answer_content(struct exchange *exchange, unsigned status, struct content content,
                             const void *body, size_t size) {
    bool keep_alive = exchange->request.keep_alive && body;
    struct buffer out = {0};
    response_start(&out, status, content, keep_alive);
    if (body) buffer_print(&out, "Content-Length: %zu\r\n", size);
    buffer_print(&out, "\r\n");
    if (body && exchange->request.method != METHOD_HEAD) buffer_append(&out, body, size);
    exchange->port->responses[status / 100]++;
    restart_clock(exchange);
    bool sent = socket_write(exchange->socket, out.data, out.size);
    buffer_free(&out);
    if (!keep_alive)
        socket_finish(exchange->socket);
    else if (sent)
        await_next_request(exchange);
}

void exchange_answer(struct exchange *exchange, unsigned status, const char *type, const void *body,
                     size_t size) {
    exchange_answer_content(exchange, status, (struct content){.type = type}, body, size);
}

void exchange_answer_json(struct exchange *exchange, unsigned status, json_t *body) {
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    if (!text) {
        exchange_answer(exchange, 500, RESPONSE_TEXT, "", 0);
        return;
    }
    size_t length = strlen(text);
    text[length] = '\n';
    exchange_answer(exchange, status, RESPONSE_JSON, text, length + 1);
    free(text);
}

/* A connection that is refused before it has named a path gets the JSON. */
void exchange_fail(struct exchange *exchange, const struct failure *failure) {
    const char *path = exchange->request.path;
    char message[MESSAGE_SIZE];
    size_t length =
        strlen(text_clean(message, sizeof message, failure->message, strlen(failure->message)));
    if (!path || strncmp(path, "/api/", strlen("/api/")) == 0) {
        json_t *error = json_pack("{s:s, s:s}", "code", failure->code, "message", message);
        exchange_answer_json(exchange, failure->status, json_pack("{s:o}", "error", error));
        return;
    }
    message[length] = '\n';
    exchange_answer(exchange, failure->status, RESPONSE_TEXT, message, length + 1);
}

struct socket *exchange_hand_over(struct exchange *exchange, struct buffer *early) {
    struct socket *socket = exchange->socket;
    size_t ahead = exchange->input.size - exchange->head_size;
    if (early && ahead) buffer_append(early, exchange->input.data + exchange->head_size, ahead);
    exchange->port->responses[2]++;
    free_exchange(exchange);
    return socket;
}

/* ---- Limits */

const struct failure *http_port_refusal(struct http_port *port, enum refusal refusal) {
    port->refusals[refusal]++;
    return &http_refusals[refusal];
}

/* A proxy speaks for many, so its own address has no limits. If one visitor could use up a
 * balancer's allowance, its health checks would fail and it would cut off every player. */
static bool is_exempt(const struct settings *settings, const uint8_t address[16]) {
    uint8_t ipv4_loopback[16];
    address_from_ipv4((uint8_t[]){127, 0, 0, 1}, ipv4_loopback);
    return !memcmp(address, ipv4_loopback, 16) || !memcmp(address, &in6addr_loopback, 16) ||
           address_ranges_hold(&settings->net.trusted, address) ||
           address_ranges_hold(&settings->net.proxies, address) ||
           address_ranges_hold(&settings->http.proxies, address);
}

bool http_port_bans(const struct http_port *port, const struct socket *socket) {
    return !is_exempt(port->settings, socket->address) &&
           core_bans_address(engine_core(port->engine), socket->address);
}

static bool pay(struct exchange *exchange, uint64_t tenths) {
    const struct settings *settings = exchange->port->settings;
    return !exchange->socket->quota ||
           allowance_take(&exchange->socket->quota->allowance, now_ms(exchange->port),
                          tenths * 100000 / settings->http.requests_per_second, BURST_US);
}

bool exchange_pay_for_lookup(struct exchange *exchange) {
    return pay(exchange, LOOKUP_TENTHS);
}

static const struct failure *why_unreadable(struct exchange *exchange) {
    static const struct failure long_line = {414, "too_large",
                                             "The request's address is too long."},
                                long_head = {431, "too_large",
                                             "The request's headers are too long."},
                                wrong_version = {505, "bad_request",
                                                 "This server speaks HTTP/1.0 and HTTP/1.1."};
    struct bytes head = {exchange->input.data, exchange->head_size};
    if (!head.size) return memchr(head.data, '\n', exchange->input.size) ? &long_head : &long_line;
    enum request_status status = request_read(head, &exchange->request);
    if (status == REQUEST_MALFORMED) return http_port_refusal(exchange->port, REFUSAL_MALFORMED);
    return status == REQUEST_WRONG_VERSION ? &wrong_version : NULL;
}

/* The port may have fewer connections than the settings allow one address, as the metrics' does. */
static bool take_share(struct http_port *port, struct socket *socket) {
    size_t others = socket->group->count - 1, most = port->settings->http.connections_per_address;
    size_t share =
        others < port->max_connections ? quota_share(port->max_connections - others) : most;
    return socket_take_quota(socket, share < most ? share : most);
}

static const struct failure *admit(struct http_port *port, struct socket *socket) {
    if (http_port_bans(port, socket)) return http_port_refusal(port, REFUSAL_BANNED);
    if (socket->quota || is_exempt(port->settings, socket->address) || take_share(port, socket))
        return NULL;
    return http_port_refusal(port, REFUSAL_CROWDING);
}

static const struct failure *admit_visitor(struct exchange *exchange) {
    static const struct failure no_address = {400, "bad_request",
                                              "The proxy put no address in X-Forwarded-For."};
    struct socket *socket = exchange->socket;
    if (!forwarded_address(&exchange->request, &exchange->port->settings->http.proxies,
                           socket->address))
        return &no_address;
    if (is_forwarded(exchange)) socket_drop_quota(socket);
    return admit(exchange->port, socket);
}

static const struct failure *why_refused(struct exchange *exchange) {
    struct http_port *port = exchange->port;
    const struct failure *failure = why_unreadable(exchange);
    if (failure || (failure = admit_visitor(exchange))) return failure;
    if (!pay(exchange, REQUEST_TENTHS)) return http_port_refusal(port, REFUSAL_TOO_FAST);
    if (exchange->request.method == METHOD_OTHER) return http_port_refusal(port, REFUSAL_READ_ONLY);
    return exchange->request.has_body ? http_port_refusal(port, REFUSAL_HAS_BODY) : NULL;
}

static void turn_away(struct exchange *exchange, const struct failure *failure) {
    exchange->request.keep_alive = false;
    socket_set_reading(exchange->socket, false);
    exchange_fail(exchange, failure);
}

/* ---- The port */

static void on_accepted(void *context, struct socket *socket) {
    static const struct socket_handler handler = {on_readable, await_next_request, free_exchange};
    struct http_port *port = context;
    struct exchange *exchange = allocate(sizeof *exchange);
    *exchange = (struct exchange){.port = port, .socket = socket};
    socket_set_owner(socket, &handler, exchange);
    memcpy(exchange->peer, socket->address, sizeof exchange->peer);
    const struct failure *failure = admit(port, socket);
    if (failure)
        turn_away(exchange, failure);
    else if (socket->group->count > port->max_connections)
        turn_away(exchange, http_port_refusal(port, REFUSAL_FULL));
    else
        await_next_request(exchange);
}

void http_port_open(struct http_port *port, int listener) {
    port->port = (struct port){
        .sockets = {engine_loop(port->engine), .in_background = true, .context = port},
        .accepted = on_accepted,
        .max_unsent_kernel_bytes = MAX_UNSENT_KERNEL_BYTES};
    port_open(&port->port, listener);
}

bool http_port_serve(struct http_port *port) {
    struct exchange *exchange = fair_queue_start(&port->ready);
    if (!exchange) return false;
    fair_turn_end(&exchange->turn);
    const struct failure *failure = why_refused(exchange);
    if (failure)
        turn_away(exchange, failure);
    else
        port->router(port->site, exchange);
    return true;
}

static void end(struct exchange *exchange) {
    stop_clock(exchange);
    socket_close(exchange->socket);
}

/* The time runs from a request's start, not from its last byte, so a trickle cannot stretch it. */
bool http_port_time_out(struct http_port *port) {
    const struct http_settings *limits = &port->settings->http;
    struct exchange *late = port->timed;
    if (!late || now_ms(port) - late->since_ms <= limits->request_s * 1000ULL)
        return sockets_close_stalled(&port->port.sockets, limits->stalled_s * 1000ULL);
    if (late->socket->reading && late->input.size)
        turn_away(late, http_port_refusal(port, REFUSAL_TOO_SLOW));
    end(late);
    return true;
}

void http_port_close(struct http_port *port) {
    port_close(&port->port);
    while (http_port_serve(port)) continue;
    while (port->timed) end(port->timed);
}
