#include "connection.h"
#include "log.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    TICK_MS = 1000,
    TICKS_PER_SILENCE_SWEEP = 3,
    /* Left alone, the kernel would queue megabytes for each client that stops reading. */
    MAX_UNSENT_KERNEL_BYTES = 64 * 1024,
};

static void on_tick(uv_timer_t *timer) {
    struct net *net = timer->data;
    if (!net->connections) uv_timer_stop(timer);
    if (net->paused) return;
    net->tick++;
    for (struct opening *opening = net->openings, *next;
         opening && net->tick - opening->started_tick > net->settings->handshake_s;
         opening = next) {
        next = opening->next;
        connection_refuse(opening->connection, "handshake_timeout", "Signing in took too long.",
                          true);
    }
    if (net->tick % 600 == 0) origins_sweep(&net->origins, uv_now(timer->loop));
    if (net->tick % TICKS_PER_SILENCE_SWEEP) return;
    for (struct connection *connection = net->connections; connection;
         connection = connection->next)
        if (net->tick - connection->heard_tick > net->settings->silence_s)
            connection_refuse(connection, "silent", "Nothing came from you for too long.", true);
}

bool connection_admit(struct connection *connection, const uint8_t address[16]) {
    struct net *net = connection->net;
    struct peer peer = {.trusted = address_ranges_hold(&net->settings->trusted, address)};
    memcpy(peer.address, address, sizeof peer.address);
    struct core *core = engine_core(net->engine);
    if (core_bans_address(core, address)) {
        connection_refuse(connection, "banned", CORE_ADDRESS_BANNED, false);
    } else if (!origin_enter(&net->origins, &peer, net->settings->connections_per_address,
                             &connection->origin)) {
        connection_refuse(connection, "too_many_connections",
                          "Your address has too many connections to this server. Close some.",
                          true);
    } else {
        peer.sign_ups = connection->origin ? &connection->origin->sign_ups : NULL;
        connection->session = core_connect(core, &connection_link, connection, &peer);
    }
    return connection->session != NULL;
}

/* Sockets inherit these from the listener, which saves system calls on each. */
static void set_socket_options(int descriptor) {
    static const int on = 1, unsent_bytes = MAX_UNSENT_KERNEL_BYTES;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof unsent_bytes);
}

static void admit(struct connection *connection, const struct sockaddr_storage *from) {
    struct net *net = connection->net;
    uint8_t address[16];
    address_from_socket(from, address);
    /* The first may have been queued before the listener had its options, as under systemd. */
    uv_os_fd_t descriptor;
    if (!net->tick && uv_fileno((uv_handle_t *)&connection->tcp, &descriptor) == 0)
        set_socket_options(descriptor);
    if (net->stats.connections > net->settings->connections ||
        net->stats.connections > net->max_descriptors) {
        connection_refuse(connection, "server_full",
                          "The server has all the connections it can take. Try again later.", true);
    } else if (net->stats.signing_in >= net->settings->signing_in) {
        connection_refuse(connection, "server_busy",
                          "Too many others are signing in. Try again in a moment.", true);
    } else if (address_ranges_hold(&net->settings->proxies, address) ||
               connection_admit(connection, address)) {
        opening_start(connection, address);
        connection_start_reading(connection);
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    struct net *net = listener->data;
    if (status < 0) {
        log_line(LOG_LEVEL_WARNING, "cannot accept a connection: %s", uv_strerror(status));
        return;
    }
    struct connection *connection = allocate(sizeof *connection);
    connection->net = net;
    connection->heard_tick = net->tick;
    uv_tcp_init(listener->loop, &connection->tcp);
    DL_APPEND(net->connections, connection);
    net->stats.connections++;
    if (!uv_is_active((uv_handle_t *)&net->sweep))
        uv_timer_start(&net->sweep, on_tick, TICK_MS, TICK_MS);
    struct sockaddr_storage from;
    int size = sizeof from;
    if (uv_accept(listener, (uv_stream_t *)&connection->tcp) == 0 &&
        uv_tcp_getpeername(&connection->tcp, (struct sockaddr *)&from, &size) == 0)
        admit(connection, &from);
    else
        connection_close(connection);
}

static bool run_handshakes(void *context) {
    struct net *net = context;
    return !core_backlogged(engine_core(net->engine)) && openings_advance(net);
}

static bool resume_reading(void *context) {
    struct net *net = context;
    if (core_backlogged(engine_core(net->engine))) return false;
    while (net->paused) {
        struct connection *connection = net->paused;
        DL_DELETE2(net->paused, connection, prev_paused, next_paused);
        connection->paused = false;
        connection_start_reading(connection);
    }
    return net->handshake_queue != NULL;
}

struct net *net_start(struct engine *engine, int listener, const struct net_settings *settings,
                      const struct noise_keypair *key, size_t max_descriptors) {
    struct net *net = allocate(sizeof *net);
    net->engine = engine;
    net->settings = settings;
    net->key = key;
    net->max_descriptors = max_descriptors;
    net->hook = (struct engine_hook){run_handshakes, resume_reading, net, NULL};
    engine_add_hook(engine, &net->hook);
    uv_timer_init(engine_loop(engine), &net->sweep);
    uv_tcp_init(engine_loop(engine), &net->listener);
    net->sweep.data = net->listener.data = net;
    set_socket_options(listener);
    int status = uv_tcp_open(&net->listener, listener);
    if (status == 0) status = uv_listen((uv_stream_t *)&net->listener, UINT16_MAX, on_connection);
    if (status == 0) return net;
    log_line(LOG_LEVEL_ERROR, "cannot accept connections: %s", uv_strerror(status));
    _Exit(EXIT_FAILURE);
}

const struct net_stats *net_stats(struct net *net) {
    size_t wanted = net->settings->connections;
    net->stats.max_connections = wanted < net->max_descriptors ? wanted : net->max_descriptors;
    return &net->stats;
}

/* Closing, unlike shutdown(2), leaves an inherited socket and its queue to the next process. */
void net_stop_accepting(struct net *net) {
    if (!uv_is_closing((uv_handle_t *)&net->listener))
        uv_close((uv_handle_t *)&net->listener, NULL);
}

void net_stop(struct net *net) {
    for (struct opening *opening = net->openings; opening; opening = opening->next)
        if (!opening->connection->secure)
            connection_refuse(opening->connection, "shutdown", "The server is stopping.", true);
    net_stop_accepting(net);
    uv_close((uv_handle_t *)&net->sweep, NULL);
}

void net_free(struct net *net) {
    origins_sweep(&net->origins, UINT64_MAX);
    free(net);
}
