#include "connection.h"
#include "log.h"
#include "proxy_header.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* Each costs up to three curve multiplications, so a pass spends about a millisecond on them. */
enum { HANDSHAKE_STEPS_PER_PASS = 8, MAX_UNREAD_BYTES = 2 * READ_BYTES };

void opening_start(struct connection *connection, const uint8_t address[16]) {
    struct net *net = connection->net;
    struct opening *opening = connection->opening = allocate(sizeof *opening);
    opening->connection = connection;
    opening->started_tick = net->tick;
    memcpy(opening->address, address, sizeof opening->address);
    noise_handshake_start(&opening->handshake, NOISE_SERVER, net->key);
    DL_APPEND(net->openings, opening);
    net->stats.signing_in++;
}

static void dequeue(struct net *net, struct opening *opening) {
    if (!opening->prev_queued) return;
    DL_DELETE2(net->handshake_queue, opening, prev_queued, next_queued);
    opening->prev_queued = NULL;
}

void opening_end(struct connection *connection) {
    struct net *net = connection->net;
    struct opening *opening = connection->opening;
    if (!opening) return;
    connection->opening = NULL;
    dequeue(net, opening);
    DL_DELETE(net->openings, opening);
    net->stats.signing_in--;
    buffer_free(&opening->unread);
    sodium_memzero(opening, sizeof *opening);
    free(opening);
}

static void refuse_stranger(struct connection *connection) {
    connection_refuse(connection, "bad_handshake",
                      "This is a Meadow server, and that was not its handshake.", false);
}

void opening_queue_input(struct opening *opening, struct bytes input) {
    if (opening->unread.size + input.size > MAX_UNREAD_BYTES) {
        refuse_stranger(opening->connection);
        return;
    }
    buffer_append(&opening->unread, input.data, input.size);
    if (opening->prev_queued) return;
    struct net *net = opening->connection->net;
    /* In a storm, finishing comes before starting, or no one would get in until everyone could. */
    if (opening->handshake.messages_done)
        DL_PREPEND2(net->handshake_queue, opening, prev_queued, next_queued);
    else
        DL_APPEND2(net->handshake_queue, opening, prev_queued, next_queued);
}

static bool take_message(struct opening *opening, struct bytes message) {
    struct connection *connection = opening->connection;
    struct noise_handshake *handshake = &opening->handshake;
    if (!noise_handshake_read(handshake, message)) return false;
    if (handshake->messages_done == 1) {
        uint8_t frame[FRAME_HEADER_BYTES + NOISE_MAX_HANDSHAKE_BYTES];
        size_t size = noise_handshake_write(handshake, frame + FRAME_HEADER_BYTES);
        frame_write_header(frame, size);
        if (size) connection_write(connection, frame, FRAME_HEADER_BYTES + size);
        return size > 0;
    }
    core_identify(connection->session, handshake->peer_key);
    noise_handshake_finish(handshake, &connection->channel);
    connection->secure = true;
    return true;
}

/* Returns whether the connection has been admitted as the client that the header names. */
static bool take_proxy_header(struct opening *opening) {
    struct bytes input = {opening->unread.data, opening->unread.size};
    enum proxy_status status = proxy_header_take(&input, opening->address);
    if (status == PROXY_BAD) {
        log_line(LOG_LEVEL_WARNING, "an address in server.proxy_from sent no valid PROXY header");
        connection_refuse(opening->connection, "bad_proxy_header",
                          "From this address, the server expects a load balancer's PROXY header.",
                          false);
    }
    if (status != PROXY_READY) return false;
    buffer_consume(&opening->unread, opening->unread.size - input.size);
    return connection_admit(opening->connection, opening->address);
}

static void advance(struct opening *opening) {
    struct connection *connection = opening->connection;
    if (connection_is_closing(connection) || (!connection->session && !take_proxy_header(opening)))
        return;
    struct buffer unread = opening->unread;
    opening->unread = (struct buffer){0};
    struct bytes input = {unread.data, unread.size}, message;
    while (!connection->secure && !connection_is_closing(connection)) {
        enum frame_status status =
            frame_next(&connection->framer, NOISE_MAX_HANDSHAKE_BYTES, &input, &message);
        if (status == FRAME_NEED_MORE) break;
        if (status == FRAME_TOO_BIG || !take_message(opening, message)) refuse_stranger(connection);
    }
    if (connection->secure) connection_take_frames(connection, input);
    buffer_free(&unread);
}

bool openings_advance(struct net *net) {
    for (int steps = 0; net->handshake_queue && steps < HANDSHAKE_STEPS_PER_PASS; steps++) {
        struct opening *opening = net->handshake_queue;
        dequeue(net, opening);
        advance(opening);
    }
    return net->handshake_queue != NULL;
}
