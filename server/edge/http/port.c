#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for accept4 */
#include "exchange.h"
#include "log.h"
#include "request.h"
#include "service.h"
#include "site.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

enum {
    ACCEPTS_PER_PASS = 8,
    /* Left alone, the kernel would queue megabytes for each client that stops reading. */
    MAX_UNSENT_KERNEL_BYTES = 16 * 1024,
    /* Of one of http.requests_per_second. A request that is a lookup pays both. */
    REQUEST_TENTHS = 1,
    LOOKUP_TENTHS = 9,
};

const struct failure *port_refusal(struct port *port, enum refusal refusal) {
    port->refusals[refusal]++;
    return &http_refusals[refusal];
}

static void refuse(struct port *port, int socket, enum refusal refusal) {
    const struct failure *failure = port_refusal(port, refusal);
    port->responses[failure->status / 100]++;
    response_refuse(socket, failure);
}

struct visit *visit_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void start_clock(struct visit *visit) {
    visit->started_ms = uv_now(visit->port->serving.loop);
    DL_APPEND(visit->port->visits, visit);
}

void visit_restart_clock(struct visit *visit) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    DL_DELETE(visit->port->visits, visit);
    start_clock(visit);
}

/* libmicrohttpd hangs up in silence on some request lines that it cannot parse. */
static bool was_left_unanswered(const struct visit *visit) {
    return visit->stage == VISIT_READING && !visit->reused && response_is_owed(visit->socket);
}

static struct visit *new_visit(struct port *port, struct MHD_Connection *connection) {
    struct visit *visit = allocate(sizeof *visit);
    visit->port = port;
    visit->connection = connection;
    visit->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const void *from =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    address_from_socket(from, visit->address);
    place_take(&port->places, visit->address, &visit->place);
    start_clock(visit);
    return visit;
}

static void free_visit(struct visit *visit) {
    if (visit->response) MHD_destroy_response(visit->response);
    place_give_back(&visit->place);
    DL_DELETE(visit->port->visits, visit);
    free(visit);
}

/* The socket is still open when its end is announced. */
static void on_connection(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode change) {
    struct port *port = context;
    struct visit *visit = *slot;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = new_visit(port, connection);
        return;
    }
    if (was_left_unanswered(visit)) refuse(port, visit->socket, REFUSAL_MALFORMED);
    free_visit(visit);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **request,
                         enum MHD_RequestTerminationCode why) {
    (void)context, (void)request, (void)why;
    struct visit *visit = visit_of(connection);
    if (visit->stage == VISIT_TAKEN) return;
    visit->stage = VISIT_READING;
    visit->reused = true;
    visit_restart_clock(visit);
}

static size_t unescape(void *context, struct MHD_Connection *connection, char *text) {
    (void)context, (void)connection;
    return request_unescape(text);
}

/* A proxy speaks for many, and sets its own limits. If one visitor could use up a balancer's
 * allowance, its health checks would fail and it would cut off every player. */
static bool is_exempt(const struct settings *settings, const uint8_t address[16]) {
    static const uint8_t ipv4_loopback[16] = {[10] = 0xff, 0xff, 127, 0, 0, 1};
    return !memcmp(address, ipv4_loopback, 16) || !memcmp(address, &in6addr_loopback, 16) ||
           address_ranges_hold(&settings->net.trusted, address) ||
           address_ranges_hold(&settings->net.proxies, address);
}

static bool is_banned(const struct port *port, const uint8_t address[16]) {
    const struct http_setup *setup = &port->http->setup;
    return !is_exempt(setup->settings, address) &&
           core_bans_address(engine_core(setup->engine), address);
}

static bool is_crowding(const struct port *port, const uint8_t address[16]) {
    const struct settings *settings = port->http->setup.settings;
    return !is_exempt(settings, address) &&
           places_held_by(&port->places, address) >= settings->http.connections_per_address;
}

bool visit_is_banned(const struct visit *visit) {
    return is_banned(visit->port, visit->address);
}

static bool pay(struct visit *visit, uint64_t tenths) {
    const struct settings *settings = visit->port->http->setup.settings;
    return is_exempt(settings, visit->address) ||
           place_spend(&visit->place, uv_now(visit->port->serving.loop),
                       tenths * 100000 / settings->http.requests_per_second);
}

bool visit_pay_for_request(struct visit *visit) {
    return pay(visit, REQUEST_TENTHS);
}

bool visit_pay_for_lookup(struct visit *visit) {
    return pay(visit, LOOKUP_TENTHS);
}

static void turn_away(struct port *port, int socket, enum refusal refusal) {
    refuse(port, socket, refusal);
    close(socket);
}

static void admit(struct port *port, int socket, const struct sockaddr_storage *from,
                  socklen_t size) {
    uint8_t address[16];
    address_from_socket(from, address);
    if (is_banned(port, address)) {
        turn_away(port, socket, REFUSAL_BANNED);
    } else if (is_crowding(port, address)) {
        turn_away(port, socket, REFUSAL_CROWDING);
    } else if (port->places.taken >= port->max_connections) {
        turn_away(port, socket, REFUSAL_FULL);
    } else {
        /* This closes the socket if it fails. Newer versions announce the connection only in their
         * next run, and it must have its place before another is admitted. */
        MHD_add_connection(port->daemon, socket, (const struct sockaddr *)from, size);
        port->due = true;
        port_run(port);
    }
}

static void on_acceptable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct port *port = poll->data;
    /* In an inherited socket, requests can wait for the next process. */
    if (port == &port->http->site && service_has_socket(SERVICE_HTTP) &&
        engine_is_stopping(port->http->setup.engine)) {
        uv_poll_stop(poll);
        return;
    }
    for (int i = 0; i < ACCEPTS_PER_PASS; i++) {
        struct sockaddr_storage from;
        socklen_t size = sizeof from;
        int socket =
            accept4(port->listener, (struct sockaddr *)&from, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            /* Until the next sweep: out of descriptors, the loop would spin. */
            if (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS)
                uv_poll_stop(poll);
            return;
        }
        admit(port, socket, &from, size);
    }
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    ((struct port *)poll->data)->due = true;
}

static void watch_descriptor(struct port *port, uv_poll_t *poll, int descriptor, uv_poll_cb ready) {
    uv_poll_init(engine_loop(port->http->setup.engine), poll, descriptor);
    poll->data = port;
    uv_poll_start(poll, UV_READABLE, ready);
    uv_unref((uv_handle_t *)poll);
}

void port_open(struct port *port, struct http *http, int listener, port_router *router,
               size_t max_connections) {
    static const int on = 1, unsent_bytes = MAX_UNSENT_KERNEL_BYTES;
    *port = (struct port){.http = http, .router = router, .listener = listener};
    if (listener < 0) return;
    port->max_connections = max_connections;
    /* Accepted sockets inherit these. Keep-alive finds spectators that vanish from a quiet room. */
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(listener, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof unsent_bytes);
    setsockopt(listener, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    setsockopt(listener, IPPROTO_TCP, TCP_KEEPIDLE, &(int){60}, sizeof(int));
    /* visit_take_socket copies a descriptor and has libmicrohttpd close its own, which must not
     * call shutdown(). MHD_USE_TURBO promises only to skip "certain" such calls, and nothing else
     * hands a socket over without a 101 response.
     * test_a_stream_outlives_libmicrohttpds_hold_on_its_socket fails on a version that makes this
     * one. */
    port->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO, 0,
        NULL, NULL, visit_handle, NULL, MHD_OPTION_NOTIFY_CONNECTION, on_connection, port,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_UNESCAPE_CALLBACK, unescape,
        NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)max_connections + PORT_MAX_HANDING_OVER,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)http->setup.settings->http.header_bytes,
        MHD_OPTION_STRICT_FOR_CLIENT, 1, MHD_OPTION_END);
    if (!port->daemon) {
        log_line(LOG_LEVEL_ERROR, "cannot start libmicrohttpd: %s", strerror(errno));
        _Exit(EXIT_FAILURE);
    }
    watch_descriptor(port, &port->accepting, listener, on_acceptable);
    watch_descriptor(port, &port->serving,
                     MHD_get_daemon_info(port->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                     on_readable);
}

bool port_run(struct port *port) {
    if (!port->due) return false;
    port->due = false;
    MHD_run(port->daemon);
    MHD_UNSIGNED_LONG_LONG wait_ms;
    port->due |= MHD_get_timeout(port->daemon, &wait_ms) == MHD_YES && wait_ms == 0;
    return true;
}

/* libmicrohttpd's own timeout starts again with each byte, so it would not stop a trickle. */
void port_sweep(struct port *port) {
    if (!port->daemon) return;
    if (!uv_is_active((uv_handle_t *)&port->accepting))
        uv_poll_start(&port->accepting, UV_READABLE, on_acceptable);
    uint64_t now_ms = uv_now(port->serving.loop);
    places_sweep(&port->places, now_ms);
    uint64_t limit_ms = port->http->setup.settings->http.request_s * 1000ULL;
    for (struct visit *visit; (visit = port->visits) && now_ms - visit->started_ms > limit_ms;) {
        visit_restart_clock(visit);
        if (visit->stage == VISIT_SUSPENDED || visit->stage == VISIT_TAKEN) continue;
        if (was_left_unanswered(visit)) refuse(port, visit->socket, REFUSAL_TOO_SLOW);
        shutdown(visit->socket, SHUT_RDWR);
    }
}

void port_close(struct port *port) {
    if (!port->daemon) return;
    uv_close((uv_handle_t *)&port->accepting, NULL);
    uv_close((uv_handle_t *)&port->serving, NULL);
    close(port->listener);
    MHD_run(port->daemon);
    /* A request that is still arriving is not malformed. */
    for (struct visit *visit = port->visits; visit; visit = visit->next) visit->reused = true;
    MHD_stop_daemon(port->daemon);
}

void port_free(struct port *port) {
    places_free(&port->places);
}
