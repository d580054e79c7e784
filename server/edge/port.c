#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for accept4 */
#include "port.h"

#include "address.h"
#include "log.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum { ACCEPTS_PER_PASS = 16, RETRY_MS = 500, KEEP_ALIVE_AFTER_S = 60 };

/* Keep-alive finds spectators that vanish from a quiet room. */
static void set_options(const struct port *port, int descriptor) {
    static const int on = 1, idle_s = KEEP_ALIVE_AFTER_S;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &port->max_unsent_kernel_bytes,
               sizeof port->max_unsent_kernel_bytes);
    setsockopt(descriptor, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, &idle_s, sizeof idle_s);
}

/* Sockets inherit the listener's options, which saves system calls on each, but not those that
 * were queued before it had them, as under systemd. */
static bool accept_one(struct port *port) {
    struct sockaddr_storage from = {0};
    socklen_t size = sizeof from;
    int descriptor =
        accept4(port->listener, (struct sockaddr *)&from, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) return false;
    if (!port->options_inherited) set_options(port, descriptor);
    struct socket *socket = socket_open(&port->sockets, descriptor);
    if (socket) {
        address_from_socket(&from, socket->address);
        port->accepted(port->sockets.context, socket);
    }
    return true;
}

static void start_accepting(uv_timer_t *retry);

static void on_acceptable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct port *port = poll->data;
    for (int i = 0; i < ACCEPTS_PER_PASS; i++) {
        if (accept_one(port)) continue;
        port->options_inherited |= errno == EAGAIN;
        if (errno != EMFILE && errno != ENFILE && errno != ENOMEM && errno != ENOBUFS) return;
        /* The connection is still queued, so the loop would spin. */
        log_line(LOG_LEVEL_WARNING, "cannot accept a connection: %s", strerror(errno));
        uv_poll_stop(poll);
        uv_timer_start(&port->retry, start_accepting, RETRY_MS, 0);
        return;
    }
}

static void start_accepting(uv_timer_t *retry) {
    struct port *port = retry->data;
    uv_poll_start(&port->poll, UV_READABLE, on_acceptable);
}

void port_open(struct port *port, int listener) {
    int status = uv_poll_init(port->sockets.loop, &port->poll, listener);
    if (status != 0) {
        log_line(LOG_LEVEL_ERROR, "cannot accept connections: %s", uv_strerror(status));
        _Exit(EXIT_FAILURE);
    }
    port->listener = listener;
    port->open = true;
    set_options(port, listener);
    uv_timer_init(port->sockets.loop, &port->retry);
    uv_unref((uv_handle_t *)&port->retry);
    if (port->sockets.in_background) uv_unref((uv_handle_t *)&port->poll);
    port->poll.data = port->retry.data = port;
    start_accepting(&port->retry);
}

void port_adopt(struct port *port, struct socket *socket) {
    set_options(port, socket->descriptor);
    socket_move(socket, &port->sockets);
}

/* Closing, unlike shutdown(2), leaves an inherited socket and its queue to the next process. */
void port_close(struct port *port) {
    if (!port->open) return;
    port->open = false;
    uv_close((uv_handle_t *)&port->poll, NULL);
    uv_close((uv_handle_t *)&port->retry, NULL);
    close(port->listener);
}

void port_free(struct port *port) {
    quotas_free(&port->sockets.quotas);
}
