#include "bus.h"

#include "log.h"
#include "nats_dial.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_QUEUED_BYTES = 16 * 1024 * 1024,
    SUBJECT_SIZE = 64,
    RECONNECT_MS = 250,
    /* A server that misses two pings has gone, even if its socket has not. */
    PINGS_PER_LEASE = 6,
    FAREWELL_MS = 200,
    CLOSE_MS = 400,
};

/* Heads each packet in a queue. */
struct queued {
    uint32_t node, size;
};

struct bus {
    natsOptions *options;
    natsConnection *connection;
    natsSubscription *subscription;
    char world[SUBJECT_SIZE / 2];
    _Atomic bool connected;
    bool told_too_small, unflushed;
    bus_receiver *receive;
    void *context;
    uv_async_t arrived;
    uv_thread_t sender;

    uv_mutex_t bell; /* For `deaf`. The loop would wake only to wait for the other lock. */
    bool deaf;

    uv_mutex_t lock; /* For the rest. */
    uv_cond_t wanted, finished;
    struct buffer incoming, outgoing;
    uint32_t listen_as;
    bool closing, closed;
};

static void enqueue(struct buffer *queue, uint32_t node, struct bytes head, struct bytes body) {
    if (queue->size >= MAX_QUEUED_BYTES) return;
    struct queued queued = {node, (uint32_t)(head.size + body.size)};
    buffer_append(queue, &queued, sizeof queued);
    buffer_append(queue, head.data, head.size);
    buffer_append(queue, body.data, body.size);
}

static void drain(struct bus *bus, struct buffer *queue,
                  void (*take)(struct bus *bus, struct queued queued, const uint8_t *packet)) {
    struct queued queued;
    for (size_t at = 0; at < queue->size; at += sizeof queued + queued.size) {
        memcpy(&queued, queue->data + at, sizeof queued);
        take(bus, queued, queue->data + at + sizeof queued);
    }
    buffer_free(queue);
}

static struct buffer take_queue(struct buffer *queue) {
    struct buffer taken = *queue;
    *queue = (struct buffer){0};
    return taken;
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context) {
    (void)connection, (void)subscription;
    struct bus *bus = context;
    struct bytes packet = {(uint8_t *)natsMsg_GetData(message),
                           (size_t)natsMsg_GetDataLength(message)};
    uv_mutex_lock(&bus->lock);
    enqueue(&bus->incoming, 0, packet, (struct bytes){0});
    uv_mutex_unlock(&bus->lock);
    uv_mutex_lock(&bus->bell);
    if (!bus->deaf) uv_async_send(&bus->arrived);
    uv_mutex_unlock(&bus->bell);
    natsMsg_Destroy(message);
}

static void deliver(struct bus *bus, struct queued queued, const uint8_t *packet) {
    bus->receive(bus->context, packet, queued.size);
}

static void on_arrived(uv_async_t *arrived) {
    struct bus *bus = arrived->data;
    uv_mutex_lock(&bus->lock);
    struct buffer packets = take_queue(&bus->incoming);
    uv_mutex_unlock(&bus->lock);
    drain(bus, &packets, deliver);
}

static const char *subject_of(const struct bus *bus, uint32_t node, char subject[SUBJECT_SIZE]) {
    snprintf(subject, SUBJECT_SIZE, "meadow.%s.%u", bus->world, node);
    return subject;
}

/* A failure loses the packet, which its receiver finds from the sequence. */
static void publish(struct bus *bus, struct queued queued, const uint8_t *packet) {
    char subject[SUBJECT_SIZE];
    if (bus->connected)
        natsConnection_Publish(bus->connection, subject_of(bus, queued.node, subject), packet,
                               (int)queued.size);
}

/* libnats' reader holds no reference to a subscription while it adds a message to it. The flush is
 * answered through that reader, so after it the subscription is safe to free. */
static bool unsubscribe(struct bus *bus, int64_t patience_ms) {
    natsSubscription_Unsubscribe(bus->subscription);
    return bus->connected && natsConnection_FlushTimeout(bus->connection, patience_ms) == NATS_OK;
}

static bool subscribe(struct bus *bus, uint32_t node) {
    char subject[SUBJECT_SIZE];
    if (bus->subscription && !unsubscribe(bus, NATS_CONNECT_MS)) return false;
    natsSubscription_Destroy(bus->subscription);
    bus->subscription = NULL;
    return natsConnection_Subscribe(&bus->subscription, bus->connection,
                                    subject_of(bus, node, subject), on_message, bus) == NATS_OK &&
           natsSubscription_SetPendingLimits(bus->subscription, -1, MAX_QUEUED_BYTES) == NATS_OK;
}

/* libnats reconnects by itself, but gives up for good on a server that refuses it twice or reports
 * an error that it does not know. Returns whether there is a new connection. */
static bool replace_closed_connection(struct bus *bus) {
    natsConnection *fresh = NULL;
    if (bus->connected || !natsConnection_IsClosed(bus->connection) ||
        natsConnection_Connect(&fresh, bus->options) != NATS_OK)
        return false;
    natsSubscription_Destroy(bus->subscription);
    bus->subscription = NULL;
    natsConnection_Destroy(bus->connection);
    bus->connection = fresh;
    return true;
}

/* Each server has its own limit. One that would drop our larger packets is as good as away. */
static bool is_usable(struct bus *bus) {
    if (natsConnection_Status(bus->connection) != NATS_CONN_STATUS_CONNECTED) return false;
    long long most = natsConnection_GetMaxPayload(bus->connection);
    bool too_small = most < BUS_MAX_PACKET_BYTES;
    if (too_small && !bus->told_too_small)
        log_line(LOG_LEVEL_ERROR,
                 "cannot use NATS: its max_payload is %lld; raise it to %d or more", most,
                 BUS_MAX_PACKET_BYTES);
    bus->told_too_small = too_small;
    return !too_small;
}

static void say_farewell(struct bus *bus) {
    if (unsubscribe(bus, FAREWELL_MS)) natsSubscription_Destroy(bus->subscription);
    /* Closed and not freed: if that flush timed out, the reader may still be using it. */
    natsConnection_Close(bus->connection);
    natsOptions_Destroy(bus->options);
    uv_mutex_lock(&bus->lock);
    bus->closed = true;
    uv_cond_signal(&bus->finished);
    uv_mutex_unlock(&bus->lock);
}

/* Any call on a connection can wait for as long as libnats takes to dial, so only this thread makes
 * them. */
static void send_queued(void *context) {
    struct bus *bus = context;
    uint32_t listening_as = 0;
    for (bool closing = false; !closing;) {
        uv_mutex_lock(&bus->lock);
        if (!bus->outgoing.size && !bus->closing)
            (void)uv_cond_timedwait(&bus->wanted, &bus->lock, RECONNECT_MS * 1000000ULL);
        struct buffer packets = take_queue(&bus->outgoing);
        uint32_t node = bus->listen_as;
        closing = bus->closing;
        uv_mutex_unlock(&bus->lock);
        if (!closing && replace_closed_connection(bus)) listening_as = 0;
        bus->connected = is_usable(bus);
        if (node != listening_as && subscribe(bus, node)) listening_as = node;
        drain(bus, &packets, publish);
    }
    say_farewell(bus);
}

/* The sender may be stuck behind the dialling, and so unable to notice. */
static void on_disconnected(natsConnection *connection, void *context) {
    (void)connection;
    ((struct bus *)context)->connected = false;
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *context) {
    (void)connection, (void)subscription, (void)context;
    log_line(LOG_LEVEL_WARNING, "NATS: %s%s", natsStatus_GetText(status),
             status == NATS_NOT_PERMITTED ? "; let its user publish and subscribe to meadow.>"
                                          : "");
}

static natsStatus make_options(struct bus *bus, uint32_t lease_ms) {
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (!status) status = natsOptions_SetName(options, "meadowd");
    if (!status) status = natsOptions_SetSendAsap(options, true);
    if (!status) status = natsOptions_SetWriteDeadline(options, NATS_CONNECT_MS);
    if (!status) status = natsOptions_SetPingInterval(options, lease_ms / PINGS_PER_LEASE);
    if (!status) status = natsOptions_SetMaxReconnect(options, -1);
    if (!status) status = natsOptions_SetReconnectWait(options, RECONNECT_MS);
    if (!status) status = natsOptions_SetDisconnectedCB(options, on_disconnected, bus);
    if (!status) status = natsOptions_SetErrorHandler(options, on_error, bus);
    bus->options = options;
    return status;
}

static bool start_threads(struct bus *bus, uv_loop_t *loop) {
    bus->arrived.data = bus;
    if (!uv_mutex_init(&bus->lock) && !uv_mutex_init(&bus->bell) && !uv_cond_init(&bus->wanted) &&
        !uv_cond_init(&bus->finished) && !uv_async_init(loop, &bus->arrived, on_arrived) &&
        !uv_thread_create(&bus->sender, send_queued, bus))
        return true;
    log_line(LOG_LEVEL_ERROR, "cannot start the thread that sends to NATS");
    return false;
}

struct bus *bus_open(uv_loop_t *loop, const struct cluster_settings *settings, const char *world,
                     bus_receiver *receive, void *context) {
    /* libnats' threads may outlive the connection, and stopping them with nats_Close frees parts of
     * OpenSSL that it frees again at exit. So the library is never closed, and the bus never freed.
     */
    static struct bus only_bus;
    struct bus *bus = &only_bus;
    *bus = (struct bus){.connected = true, .receive = receive, .context = context};
    snprintf(bus->world, sizeof bus->world, "%.16s", world);
    natsStatus status = make_options(bus, settings->lease_ms);
    if (status)
        log_line(LOG_LEVEL_ERROR, "cannot start libnats: %s", natsStatus_GetText(status));
    else
        bus->connection = nats_dial(bus->options, settings);
    if (bus->connection && is_usable(bus) && start_threads(bus, loop)) return bus;
    natsConnection_Destroy(bus->connection);
    natsOptions_Destroy(bus->options);
    return NULL;
}

void bus_listen_as(struct bus *bus, uint32_t node) {
    uv_mutex_lock(&bus->lock);
    bus->listen_as = node;
    uv_cond_signal(&bus->wanted);
    uv_mutex_unlock(&bus->lock);
}

void bus_send(struct bus *bus, uint32_t node, struct bytes head, struct bytes body) {
    uv_mutex_lock(&bus->lock);
    enqueue(&bus->outgoing, node, head, body);
    uv_mutex_unlock(&bus->lock);
    bus->unflushed = true;
}

/* One wake-up serves a pass's packets to every node. */
void bus_flush(struct bus *bus) {
    if (bus->unflushed) uv_cond_signal(&bus->wanted);
    bus->unflushed = false;
}

bool bus_is_connected(const struct bus *bus) {
    return bus->connected;
}

void bus_stop_receiving(struct bus *bus) {
    uv_mutex_lock(&bus->bell);
    bus->deaf = true;
    uv_mutex_unlock(&bus->bell);
    uv_close((uv_handle_t *)&bus->arrived, NULL);
}

void bus_close(struct bus *bus) {
    uv_mutex_lock(&bus->lock);
    bus->closing = true;
    uv_cond_signal(&bus->wanted);
    while (!bus->closed && !uv_cond_timedwait(&bus->finished, &bus->lock, CLOSE_MS * 1000000ULL))
        continue;
    bool closed = bus->closed;
    buffer_free(&bus->incoming);
    uv_mutex_unlock(&bus->lock);
    if (closed) uv_thread_join(&bus->sender);
}
