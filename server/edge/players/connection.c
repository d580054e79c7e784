#include "connection.h"

#include "goodbye.h"
#include "log.h"

#include <sodium.h>
#include <utlist.h>

struct connection *connection_open(struct connections *all, struct socket *socket) {
    struct connection *connection = allocate(sizeof *connection);
    *connection = (struct connection){.all = all, .socket = socket};
    DL_APPEND(all->signing_in, connection);
    all->signing_in_count++;
    return connection;
}

static void end_signing_in(struct connection *connection) {
    struct connections *all = connection->all;
    DL_DELETE(all->signing_in, connection);
    all->signing_in_count--;
    if (connection->socket->quota) connection->socket->quota->slots--;
    DL_APPEND(all->signed_in, connection);
    connection->signed_in = true;
}

void connection_free(struct connection *connection) {
    struct connections *all = connection->all;
    if (connection->session) core_disconnect(engine_core(all->engine), connection->session);
    if (!connection->signed_in) end_signing_in(connection);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    DL_DELETE(all->signed_in, connection);
    framer_free(&connection->framer);
    websocket_free(&connection->websocket);
    sodium_memzero(&connection->channel, sizeof connection->channel);
    free(connection);
}

bool connection_write(struct connection *connection, const uint8_t *bytes, size_t size) {
    if (!connection->is_websocket) return socket_write(connection->socket, bytes, size);
    struct bytes frame = websocket_wrap(&connection->all->codec, bytes, size);
    return socket_write(connection->socket, frame.data, frame.size);
}

static void close_with(struct connection *connection, uint16_t websocket_status) {
    if (connection->is_websocket && !connection->socket->backlog) {
        struct bytes frame = websocket_close_frame(&connection->all->codec, websocket_status);
        socket_write(connection->socket, frame.data, frame.size);
    }
    socket_close(connection->socket);
}

static bool send_envelope(void *context, const uint8_t *envelope, size_t size) {
    struct connection *connection = context;
    uint8_t *frame = connection->all->output;
    if (!connection->signed_in && core_is_greeted(connection->session)) end_signing_in(connection);
    return connection_write(connection, frame,
                            noise_seal(&connection->channel, envelope, size, frame));
}

static void hang_up(void *context) {
    close_with(context, WSLAY_CODE_NORMAL_CLOSURE);
}

static void say_goodbye(struct connection *connection, Meadow__Goodbye *goodbye) {
    uint8_t *frame = connection->all->output, *body = frame + FRAME_HEADER_BYTES;
    if (connection->secure) {
        Meadow__Event event = MEADOW__EVENT__INIT, *events = &event;
        event.kind_case = MEADOW__EVENT__KIND_GOODBYE;
        event.goodbye = goodbye;
        Meadow__Envelope envelope = MEADOW__ENVELOPE__INIT;
        envelope.n_events = 1;
        envelope.events = &events;
        send_envelope(connection, body, meadow__envelope__pack(&envelope, body));
    } else {
        /* An empty frame, which no handshake message is, then the Goodbye in the clear. */
        size_t size = meadow__goodbye__pack(goodbye, body + FRAME_HEADER_BYTES);
        frame_write_header(frame, 0);
        frame_write_header(body, size);
        connection_write(connection, frame, 2 * FRAME_HEADER_BYTES + size);
    }
}

static void explain_refusal(struct connection *connection, const char *code, const char *message,
                            bool come_back) {
    if (socket_is_closing(connection->socket)) return;
    core_count_refusal(engine_core(connection->all->engine), code);
    log_line(LOG_LEVEL_DEBUG, "turned a connection away: %s", code);
    struct goodbye space;
    say_goodbye(connection, goodbye_fill(&space, code, message, come_back));
}

void connection_refuse(struct connection *connection, const char *code, const char *message,
                       bool come_back) {
    explain_refusal(connection, code, message, come_back);
    hang_up(connection);
}

uint16_t connection_unwrap(struct connection *connection, struct bytes *input) {
    struct websocket_news news =
        websocket_unwrap(&connection->all->codec, &connection->websocket, input);
    if (news.pong.size) socket_write(connection->socket, news.pong.data, news.pong.size);
    return news.close_status;
}

void connection_end_websocket(struct connection *connection, uint16_t status) {
    if (status != WSLAY_CODE_NORMAL_CLOSURE)
        explain_refusal(connection, "bad_frame",
                        "This WebSocket takes only binary messages, in well-formed frames.", false);
    close_with(connection, status);
}

static bool take_share(struct connection *connection) {
    const struct net_settings *limits = connection->all->settings;
    struct socket *socket = connection->socket;
    size_t others = connection->all->signing_in_count - 1;
    size_t free_slots = others < limits->signing_in ? limits->signing_in - others : 1;
    if (!socket_take_quota(socket, limits->connections_per_address)) {
        connection_refuse(connection, "too_many_connections",
                          "Your address has too many connections to this server. Close some.",
                          true);
    } else if (socket->quota->slots++ >= quota_share(free_slots)) {
        connection_refuse(connection, "server_busy",
                          "Too many from your address are signing in. Try again in a moment.",
                          true);
    }
    return !socket_is_closing(socket);
}

bool connection_admit(struct connection *connection) {
    static const struct transport transport = {send_envelope, hang_up};
    struct socket *socket = connection->socket;
    struct core *core = engine_core(connection->all->engine);
    bool trusted = address_ranges_hold(&connection->all->settings->trusted, socket->address);
    if (core_bans_address(core, socket->address)) {
        connection_refuse(connection, "banned", CORE_ADDRESS_BANNED, false);
    } else if (trusted || take_share(connection)) {
        struct peer peer = {.trusted = trusted,
                            .sign_ups = trusted ? NULL : &socket->quota->allowance};
        memcpy(peer.address, socket->address, sizeof peer.address);
        connection->session = core_connect(core, &transport, connection, &peer);
    }
    return connection->session != NULL;
}

void connection_receive(struct connection *connection, struct bytes input) {
    struct core *core = engine_core(connection->all->engine);
    size_t max_bytes = connection->all->settings->frame_bytes;
    struct bytes frame;
    enum frame_status status;
    while ((status = frame_next(&connection->framer, max_bytes, &input, &frame)) == FRAME_READY) {
        if (!noise_open(&connection->channel, &frame)) {
            connection_refuse(connection, "bad_frame", "A frame was altered on its way.", true);
            return;
        }
        core_receive(core, connection->session, frame.data, frame.size);
    }
    if (status == FRAME_TOO_BIG)
        connection_refuse(connection, "frame_too_big", "A frame was over this server's limit.",
                          false);
}
