#include "connection.h"

#include "lookup.h"
#include "support.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0 /* Where it is missing, SO_NOSIGPIPE does the job. */
#endif

enum {
    LOOKUP_MS = 30000,
    NEXT_ADDRESS_MS = 3000, /* How long an address gets while others wait their turn. */
    DIAL_MS = 10000,
    HEARTBEAT_MS = 10000,
    SILENCE_MS = 25000,
    READ_BYTES = 16 * 1024,
    MAX_INPUT_BYTES = 256 * 1024,
};

static void close_socket(struct connection *connection) {
    if (connection->fd >= 0) close(connection->fd);
    connection->fd = -1;
}

static void fail(struct connection *connection, int cause, const char *reason) {
    connection->cause = cause;
    connection->reason = reason;
}

static int open_socket(const struct addrinfo *address) {
    int on = 1, fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, address->ai_protocol);
    if (fd < 0) return fd;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef SO_NOSIGPIPE
    setsockopt(fd, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return lib_own_socket(fd);
}

/* On failure sets errno. */
static bool bind_to_source(int fd, const char *source) {
    if (!source) return true;
    struct host_port address = {0};
    snprintf(address.host, sizeof address.host, "%s", source);
    struct addrinfo *found = lookup_numeric(&address);
    errno = EADDRNOTAVAIL;
    bool bound = found && bind(fd, found->ai_addr, found->ai_addrlen) == 0;
    if (found) freeaddrinfo(found);
    return bound;
}

/* `cause` is why the address before failed. */
static void dial_next_address(struct connection *connection, int cause) {
    for (close_socket(connection); connection->untried; close_socket(connection)) {
        const struct addrinfo *address = connection->untried;
        connection->untried = address->ai_next;
        connection->fd = open_socket(address);
        connection->serial++;
        connection->heard_ms = lib_now_ms();
        if (connection->fd >= 0 && bind_to_source(connection->fd, connection->route->source) &&
            (connect(connection->fd, address->ai_addr, address->ai_addrlen) == 0 ||
             errno == EINPROGRESS || errno == EINTR))
            return;
        cause = errno;
    }
    fail(connection, cause, "it has no address");
}

static void dial_addresses(struct connection *connection, struct addrinfo *addresses) {
    connection->stage = CONNECTION_DIALLING;
    connection->addresses = connection->untried = addresses;
    dial_next_address(connection, 0);
}

void connection_dial(struct connection *connection, const char *server, const struct route *route,
                     const struct noise_keypair *keypair) {
    struct host_port address;
    address_parse(server, &address, NULL);
    connection->route = route;
    connection->handshake = allocate(sizeof *connection->handshake);
    noise_handshake_start(connection->handshake, NOISE_CLIENT, keypair);
    struct addrinfo *numeric = lookup_numeric(&address);
    if (numeric) {
        dial_addresses(connection, numeric);
        return;
    }
    connection->stage = CONNECTION_LOOKING_UP;
    connection->serial++;
    connection->heard_ms = lib_now_ms();
    connection->lookup = lookup_start(&address, &connection->fd);
    if (!connection->lookup) fail(connection, errno, "its name cannot be looked up");
}

static void forget_addresses(struct connection *connection) {
    lookup_release(connection->lookup);
    connection->lookup = NULL;
    if (connection->addresses) freeaddrinfo(connection->addresses);
    connection->addresses = connection->untried = NULL;
}

void connection_hang_up(struct connection *connection) {
    close_socket(connection);
    forget_addresses(connection);
    if (connection->handshake) sodium_memzero(connection->handshake, sizeof *connection->handshake);
    free(connection->handshake);
    framer_free(&connection->framer);
    buffer_free(&connection->input);
    buffer_free(&connection->output);
    sodium_memzero(&connection->channel, sizeof connection->channel);
    *connection = (struct connection){.fd = -1, .serial = connection->serial};
}

void connection_abandon(struct connection *connection) {
    fail(connection, 0, "asked to reconnect");
}

static bool write_handshake(struct connection *connection) {
    uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
    size_t size = noise_handshake_write(connection->handshake, message);
    frame_write_header(buffer_extend(&connection->output, FRAME_HEADER_BYTES), size);
    buffer_append(&connection->output, message, size);
    return size > 0;
}

bool connection_trust(struct connection *connection) {
    if (!write_handshake(connection)) return false;
    noise_handshake_finish(connection->handshake, &connection->channel);
    free(connection->handshake);
    connection->handshake = NULL;
    connection->stage = CONNECTION_OPEN;
    return true;
}

void connection_send(struct connection *connection, const uint8_t *plaintext, size_t size) {
    noise_seal(&connection->channel, plaintext, size,
               buffer_extend(&connection->output, FRAME_HEADER_BYTES + size + NOISE_TAG_BYTES));
    connection->sent_ms = lib_now_ms();
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR;
}

void connection_flush(struct connection *connection) {
    if (connection->output.size == 0) return;
    ssize_t sent =
        send(connection->fd, connection->output.data, connection->output.size, MSG_NOSIGNAL);
    if (sent < 0 && would_block()) return;
    /* Reading finds the failure too, and first gets any Goodbye that explains it. */
    buffer_consume(&connection->output, sent < 0 ? connection->output.size : (size_t)sent);
    if (connection->output.size == 0) buffer_free(&connection->output);
}

short connection_poll_events(const struct connection *connection) {
    if (connection->stage == CONNECTION_DIALLING) return POLLOUT;
    return connection->output.size ? POLLIN | POLLOUT : POLLIN;
}

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t give_up_ms(const struct connection *connection) {
    if (connection->stage == CONNECTION_LOOKING_UP) return connection->heard_ms + LOOKUP_MS;
    if (connection->stage != CONNECTION_DIALLING) return connection->heard_ms + SILENCE_MS;
    return connection->heard_ms + (connection->untried ? NEXT_ADDRESS_MS : DIAL_MS);
}

static int64_t heartbeat_ms(const struct connection *connection) {
    if (connection->stage != CONNECTION_OPEN) return INT64_MAX;
    return (connection->probed ? connection->sent_ms
                               : earlier(connection->sent_ms, connection->heard_ms)) +
           HEARTBEAT_MS;
}

int64_t connection_deadline_ms(const struct connection *connection) {
    if (connection->reason || connection->input.size > 0) return 0;
    return earlier(give_up_ms(connection), heartbeat_ms(connection));
}

static void finish_looking_up(struct connection *connection) {
    struct lookup_answer answer = {.reason = "the lookup of its name took too long"};
    if (!lookup_take(connection->lookup, &answer) && lib_now_ms() < give_up_ms(connection)) return;
    if (answer.addresses)
        dial_addresses(connection, answer.addresses);
    else
        fail(connection, answer.cause, answer.reason);
}

static void finish_dialling(struct connection *connection) {
    int cause = ETIMEDOUT;
    socklen_t size = sizeof cause;
    if (poll(&(struct pollfd){.fd = connection->fd, .events = POLLOUT}, 1, 0) > 0)
        getsockopt(connection->fd, SOL_SOCKET, SO_ERROR, &cause, &size);
    else if (lib_now_ms() < give_up_ms(connection))
        return;
    if (cause) {
        dial_next_address(connection, cause);
        return;
    }
    forget_addresses(connection);
    connection->stage = CONNECTION_SHAKING;
    connection->heard_ms = lib_now_ms();
    if (connection->route->header)
        buffer_print(&connection->output, "%s", connection->route->header);
    write_handshake(connection);
    connection_flush(connection);
}

static void read_ahead(struct connection *connection, int64_t now_ms) {
    uint8_t bytes[READ_BYTES];
    ssize_t size = READ_BYTES;
    while (size == READ_BYTES && connection->input.size < MAX_INPUT_BYTES) {
        size = recv(connection->fd, bytes, sizeof bytes, 0);
        if (size == 0 || (size < 0 && !would_block()))
            fail(connection, size ? errno : 0, "the server closed the connection");
        if (size <= 0) return;
        buffer_append(&connection->input, bytes, (size_t)size);
        connection->heard_ms = now_ms;
        connection->probed = false;
    }
}

static void converse(struct connection *connection) {
    int64_t now_ms = lib_now_ms();
    read_ahead(connection, now_ms);
    if (connection->reason) return;
    if (now_ms >= give_up_ms(connection)) {
        fail(connection, 0, "the server stopped answering");
        return;
    }
    if (now_ms >= heartbeat_ms(connection)) {
        connection_send(connection, NULL, 0);
        connection->probed = true;
    }
    connection_flush(connection);
}

void connection_process(struct connection *connection) {
    if (connection->stage == CONNECTION_DOWN || connection->reason) return;
    if (connection->stage == CONNECTION_LOOKING_UP)
        finish_looking_up(connection);
    else if (connection->stage == CONNECTION_DIALLING)
        finish_dialling(connection);
    else
        converse(connection);
}

static enum connection_news understand(struct connection *connection, struct bytes *frame) {
    if (connection->stage == CONNECTION_TURNED_AWAY) return CONNECTION_REFUSAL;
    /* A refusal may answer the last frame of the handshake, when the stage is already open. */
    if (frame->size == 0) {
        connection->stage = CONNECTION_TURNED_AWAY;
        return CONNECTION_NOTHING;
    }
    if (connection->stage == CONNECTION_OPEN) {
        if (!noise_open(&connection->channel, frame)) return CONNECTION_GARBLED;
        return frame->size ? CONNECTION_MESSAGE : CONNECTION_NOTHING;
    }
    if (!noise_handshake_read(connection->handshake, *frame)) return CONNECTION_GARBLED;
    *frame = (struct bytes){connection->handshake->peer_key, NOISE_KEY_BYTES};
    return CONNECTION_SERVER_KEY;
}

enum connection_news connection_next(struct connection *connection, struct bytes *frame) {
    while (connection->input.size > 0) {
        struct bytes rest = {connection->input.data + connection->input_taken,
                             connection->input.size - connection->input_taken};
        size_t limit =
            connection->stage == CONNECTION_SHAKING ? NOISE_MAX_HANDSHAKE_BYTES : FRAME_MAX_BYTES;
        enum frame_status status = frame_next(&connection->framer, limit, &rest, frame);
        connection->input_taken = connection->input.size - rest.size;
        if (status == FRAME_TOO_BIG) return CONNECTION_GARBLED;
        if (status == FRAME_NEED_MORE) break;
        enum connection_news news = understand(connection, frame);
        if (news != CONNECTION_NOTHING) return news;
    }
    buffer_free(&connection->input);
    connection->input_taken = 0;
    return connection->reason ? CONNECTION_LOST : CONNECTION_NOTHING;
}

const char *connection_failure(const struct connection *connection) {
    return connection->cause ? strerror(connection->cause) : connection->reason;
}
