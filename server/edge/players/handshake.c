#include "handshake.h"

#include "log.h"
#include "proxy_header.h"

#include <sodium.h>
#include <stdlib.h>

struct handshake {
    struct connection *connection;
    struct noise_handshake noise;
    struct buffer unread;
};

void handshake_start(struct connection *connection, const struct noise_keypair *key) {
    struct handshake *handshake = connection->handshake = allocate(sizeof *handshake);
    handshake->connection = connection;
    noise_handshake_start(&handshake->noise, NOISE_SERVER, key);
}

void handshake_free(struct handshake *handshake) {
    handshake->connection->handshake = NULL;
    buffer_free(&handshake->unread);
    sodium_memzero(handshake, sizeof *handshake);
    free(handshake);
}

static void refuse_stranger(struct connection *connection) {
    connection_refuse(connection, "bad_handshake",
                      "This is a Meadow server, and that was not its handshake.", false);
}

bool handshake_is_halfway(const struct handshake *handshake) {
    return handshake->noise.messages_done > 0;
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

/* Admits the connection as the client that the header names, once that is whole. */
static void take_proxy_header(struct connection *connection, struct buffer *unread) {
    struct bytes input = {unread->data, unread->size};
    enum proxy_status status = proxy_header_take(&input, connection->socket->address);
    if (status == PROXY_BAD) {
        log_line(LOG_LEVEL_WARNING, "an address in server.proxy_from sent no valid PROXY header");
        connection_refuse(connection, "bad_proxy_header",
                          "From this address, the server expects a load balancer's PROXY header.",
                          false);
    } else if (status == PROXY_READY) {
        buffer_consume(unread, unread->size - input.size);
        connection_admit(connection);
    }
}

bool handshake_receive(struct handshake *handshake, struct bytes input) {
    struct connection *connection = handshake->connection;
    buffer_append(&handshake->unread, input.data, input.size);
    if (!connection->session) take_proxy_header(connection, &handshake->unread);
    return connection->session && handshake->unread.size;
}

void handshake_advance(struct handshake *handshake) {
    struct connection *connection = handshake->connection;
    struct bytes input = {handshake->unread.data, handshake->unread.size}, message;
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
