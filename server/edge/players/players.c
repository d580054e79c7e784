#include "players.h"

#include "handshake.h"
#include "port.h"

#include <stdlib.h>

enum {
    TICK_MS = 1000,
    TICKS_PER_SILENCE_SWEEP = 3,
    TICKS_PER_QUOTA_SWEEP = 600,
    READ_BYTES = 16 * 1024,
    MAX_UNSENT_KERNEL_BYTES = 64 * 1024,
};

struct players {
    struct connections connections; /* First, so that a connection leads here. */
    struct port port;
    const struct noise_keypair *key;
    size_t max_descriptors;
    /* Costly steps, which addresses take in turn. Handshakes that are halfway have a queue of their
     * own, or in a storm no one would get in until everyone could. The two alternate. */
    struct fair_queue queues[2];
    unsigned steps;
    uv_timer_t ticker;
    struct engine_hook hook;
    /* Seconds in which the server was reading. Its own stalls do not count against a client. */
    uint32_t tick;
    uint8_t input[READ_BYTES];
};

static const struct net_settings *limits(const struct players *players) {
    return players->connections.settings;
}

static bool is_backlogged(void *context) {
    const struct players *players = context;
    return core_backlogged(engine_core(players->connections.engine));
}

static bool is_late(const struct players *players, const struct connection *connection) {
    return !connection->signed_in &&
           players->tick - connection->opened_tick > limits(players)->handshake_s;
}

static bool is_silent(const struct players *players, const struct connection *connection) {
    return players->tick - connection->heard_tick > limits(players)->silence_s;
}

static void queue_step(struct players *players, struct connection *connection) {
    if (connection->turn) return;
    bool halfway = connection->handshake && handshake_is_halfway(connection->handshake);
    connection->turn = socket_queue(connection->socket, &players->queues[halfway], connection);
}

static void take_step(struct players *players, struct connection *connection) {
    fair_turn_end(&connection->turn);
    if (is_late(players, connection))
        connection_refuse(connection, "handshake_timeout", "Signing in took too long.", true);
    else if (is_silent(players, connection))
        connection_refuse(connection, "silent", "Nothing came from you for too long.", true);
    else if (connection->handshake)
        handshake_advance(connection->handshake);
    socket_set_reading(connection->socket, true);
}

/* Comes after the core's flush, so that the next commit is already under way. */
static bool take_turn(void *context) {
    struct players *players = context;
    struct fair_queue *queues = players->queues;
    bool busy = sockets_resume(&players->port.sockets);
    if (!(queues[0].ready_count + queues[1].ready_count) || is_backlogged(players)) return busy;
    uint64_t end_ns = engine_slice_end_ns(players->connections.engine);
    while (queues[0].ready_count + queues[1].ready_count && uv_hrtime() < end_ns) {
        struct connection *connection = fair_queue_start(&queues[players->steps++ % 2]);
        if (connection) take_step(players, connection);
    }
    return true;
}

static void on_tick(uv_timer_t *ticker) {
    struct players *players = ticker->data;
    struct socket_group *sockets = &players->port.sockets;
    if (!sockets->count) uv_timer_stop(ticker);
    if (is_backlogged(players)) return;
    players->tick++;
    for (struct connection *each = players->connections.signing_in; each; each = each->next)
        if (is_late(players, each) || is_silent(players, each)) queue_step(players, each);
    if (players->tick % TICKS_PER_SILENCE_SWEEP == 0)
        for (struct connection *each = players->connections.signed_in; each; each = each->next)
            if (is_silent(players, each)) queue_step(players, each);
    if (players->tick % TICKS_PER_QUOTA_SWEEP == 0)
        quotas_sweep(&sockets->quotas, uv_now(ticker->loop));
}

static void receive(struct players *players, struct connection *connection, struct bytes input) {
    uint16_t close_status = connection->is_websocket ? connection_unwrap(connection, &input) : 0;
    connection->heard_tick = players->tick;
    if (connection->secure)
        connection_receive(connection, input);
    else if (input.size && handshake_receive(connection->handshake, input))
        queue_step(players, connection);
    if (close_status) connection_end_websocket(connection, close_status);
}

static void on_readable(void *owner) {
    struct connection *connection = owner;
    struct players *players = (struct players *)connection->all;
    /* Most send nothing while they wait, and pausing each in advance takes two system calls. */
    if (connection->turn) {
        socket_set_reading(connection->socket, false);
        return;
    }
    ssize_t size = socket_read(connection->socket, players->input, sizeof players->input);
    if (size < 0) socket_close(connection->socket);
    if (size > 0) receive(players, connection, (struct bytes){players->input, (size_t)size});
}

static void on_drained(void *owner) {
    struct connection *connection = owner;
    core_drained(engine_core(connection->all->engine), connection->session);
}

static void on_closed(void *owner) {
    struct connection *connection = owner;
    fair_turn_end(&connection->turn);
    if (connection->handshake) handshake_free(connection->handshake);
    connection_free(connection);
}

static struct connection *open_connection(struct players *players, struct socket *socket) {
    static const struct socket_handler handler = {on_readable, on_drained, on_closed};
    struct connection *connection = connection_open(&players->connections, socket);
    connection->opened_tick = connection->heard_tick = players->tick;
    socket_set_owner(socket, &handler, connection);
    if (!uv_is_active((uv_handle_t *)&players->ticker))
        uv_timer_start(&players->ticker, on_tick, TICK_MS, TICK_MS);
    return connection;
}

/* With `awaits_proxy_header`, its address is not known yet. */
static void let_in(struct players *players, struct connection *connection,
                   bool awaits_proxy_header) {
    struct players_stats stats = players_stats(players);
    if (stats.sockets->count > stats.max_connections) {
        connection_refuse(connection, "server_full",
                          "The server has all the connections it can take. Try again later.", true);
    } else if (stats.signing_in > limits(players)->signing_in) {
        connection_refuse(connection, "server_busy",
                          "Too many others are signing in. Try again in a moment.", true);
    } else if (awaits_proxy_header || connection_admit(connection)) {
        handshake_start(connection, players->key);
        socket_set_reading(connection->socket, true);
    }
}

static void on_accepted(void *context, struct socket *socket) {
    struct players *players = context;
    let_in(players, open_connection(players, socket),
           address_ranges_hold(&limits(players)->proxies, socket->address));
}

bool players_are_accepted(const struct players *players) {
    return players->port.open;
}

void players_adopt_websocket(struct players *players, struct socket *socket, struct bytes answer,
                             struct bytes early) {
    port_adopt(&players->port, socket);
    struct connection *connection = open_connection(players, socket);
    connection->is_websocket = true;
    socket_write(socket, answer.data, answer.size);
    if (!socket_is_closing(socket)) let_in(players, connection, false);
    if (early.size && !socket_is_closing(socket)) receive(players, connection, early);
}

struct players *players_start(struct engine *engine, int listener,
                              const struct net_settings *settings, const struct noise_keypair *key,
                              size_t max_descriptors) {
    struct players *players = allocate(sizeof *players);
    players->connections.engine = engine;
    players->connections.settings = settings;
    players->key = key;
    players->max_descriptors = max_descriptors;
    players->hook = (struct engine_hook){.after_flush = take_turn, .context = players};
    engine_add_hook(engine, &players->hook);
    uv_timer_init(engine_loop(engine), &players->ticker);
    players->ticker.data = players;
    players->port = (struct port){.sockets.loop = engine_loop(engine),
                                  .sockets.max_backlog_bytes = &settings->output_backlog_bytes,
                                  .accepted = on_accepted,
                                  .sockets.is_swamped = is_backlogged,
                                  .sockets.context = players,
                                  .max_unsent_kernel_bytes = MAX_UNSENT_KERNEL_BYTES};
    port_open(&players->port, listener);
    return players;
}

struct players_stats players_stats(const struct players *players) {
    size_t wanted = limits(players)->connections;
    return (struct players_stats){
        .sockets = &players->port.sockets,
        .max_connections = wanted < players->max_descriptors ? wanted : players->max_descriptors,
        .signing_in = players->connections.signing_in_count};
}

void players_stop_accepting(struct players *players) {
    port_close(&players->port);
}

void players_stop(struct players *players) {
    for (struct connection *connection = players->connections.signing_in; connection;
         connection = connection->next)
        if (!connection->secure) connection_refuse(connection, "shutdown", ENGINE_STOPPING, true);
    port_close(&players->port);
    uv_close((uv_handle_t *)&players->ticker, NULL);
}

void players_free(struct players *players) {
    port_free(&players->port);
    websocket_codec_free(&players->connections.codec);
    free(players);
}
