#include "handshake.h"

#include "log.h"
#include "proxy_header.h"

#include <sodium.h>
#include <utlist.h>

/* Each costs up to three curve multiplications, so a pass spends about a millisecond on them. */
enum { STEPS_PER_PASS = 8, MAX_UNREAD_BYTES = 32 * 1024 };

struct handshake {
    struct handshakes *all;
    struct connection *connection;
    struct noise_handshake noise;
    struct buffer unread;
    struct handshake *prev, *next; /* `prev` is NULL unless it is in the queue. */
};

void handshake_start(struct handshakes *all, struct connection *connection) {
    struct handshake *handshake = connection->handshake = allocate(sizeof *handshake);
    handshake->all = all;
    handshake->connection = connection;
    noise_handshake_start(&handshake->noise, NOISE_SERVER, all->key);
}

void handshake_free(struct handshake *handshake) {
    handshake->connection->handshake = NULL;
    if (handshake->prev) DL_DELETE(handshake->all->queue, handshake);
    buffer_free(&handshake->unread);
    sodium_memzero(handshake, sizeof *handshake);
    free(handshake);
}

static void refuse_stranger(struct connection *connection) {
    connection_refuse(connection, "bad_handshake",
                      "This is a Meadow server, and that was not its handshake.", false);
}

void handshake_receive(struct handshake *handshake, struct bytes input) {
    if (handshake->unread.size + input.size > MAX_UNREAD_BYTES) {
        refuse_stranger(handshake->connection);
        return;
    }
    buffer_append(&handshake->unread, input.data, input.size);
    if (handshake->prev) return;
    /* In a storm, finishing comes before starting, or no one would get in until everyone could. */
    if (handshake->noise.messages_done)
        DL_PREPEND(handshake->all->queue, handshake);
    else
        DL_APPEND(handshake->all->queue, handshake);
}

static bool take_message(struct connection *connection, struct bytes message) {
    struct noise_handshake *noise = &connection->handshake->noise;
    if (!noise_handshake_read(noise, message)) return false;
    if (noise->messages_done == 1) {
        uint8_t frame[FRAME_HEADER_BYTES + NOISE_MAX_HANDSHAKE_BYTES];
        size_t size = noise_handshake_write(noise, frame + FRAME_HEADER_BYTES);
        frame_write_header(frame, size);
        if (size) connection_write(connection, frame, FRAME_HEADER_BYTES + size);
        return size > 0;
    }
    core_identify(connection->session, noise->peer_key);
    noise_handshake_finish(noise, &connection->channel);
    connection->secure = true;
    return true;
}

/* Returns whether the connection has been admitted as the client that the header names. */
static bool take_proxy_header(struct connection *connection, struct bytes *input) {
    enum proxy_status status = proxy_header_take(input, connection->socket->address);
    if (status == PROXY_BAD) {
        log_line(LOG_LEVEL_WARNING, "an address in server.proxy_from sent no valid PROXY header");
        connection_refuse(connection, "bad_proxy_header",
                          "From this address, the server expects a load balancer's PROXY header.",
                          false);
    }
    return status == PROXY_READY && connection_admit(connection);
}

static void advance(struct handshake *handshake) {
    struct connection *connection = handshake->connection;
    struct bytes input = {handshake->unread.data, handshake->unread.size}, message;
    if (socket_is_closing(connection->socket) ||
        (!connection->session && !take_proxy_header(connection, &input)))
        return;
    while (!connection->secure && !socket_is_closing(connection->socket)) {
        enum frame_status status =
            frame_next(&connection->framer, NOISE_MAX_HANDSHAKE_BYTES, &input, &message);
        if (status == FRAME_NEED_MORE) break;
        if (status == FRAME_TOO_BIG || !take_message(connection, message))
            refuse_stranger(connection);
    }
    if (connection->secure) {
        connection_receive(connection, input);
        handshake_free(handshake);
    } else {
        buffer_free(&handshake->unread);
    }
}

bool handshakes_advance(struct handshakes *all) {
    for (int steps = 0; all->queue && steps < STEPS_PER_PASS; steps++) {
        struct handshake *handshake = all->queue;
        DL_DELETE(all->queue, handshake);
        handshake->prev = NULL;
        advance(handshake);
    }
    return all->queue != NULL;
}
