#include "remote_sessions.h"

#include <stdlib.h>
#include <utlist.h>

struct remote_session {
    uint64_t tunnel;
    struct node *node;
    struct session *session;
    struct watch {
        uint64_t room_id;
        struct watch *next;
    } * watches;
    bool greeting, closed;
    struct remote_session *prev, *next; /* In `unsettled`, if it is closed or was sent back. */
    UT_hash_handle hh;
};

/* How many of a node's clients watch a room here. */
struct watched_room {
    uint64_t room_id;
    size_t spectators;
    UT_hash_handle hh;
};

static void unsettle(struct remote_session *remote) {
    if (!remote->prev) DL_APPEND(remote->node->cluster->unsettled, remote);
}

static void close_with(struct remote_session *remote, const Meadow__Goodbye *goodbye) {
    if (remote->closed) return;
    remote->closed = true;
    struct bytes encoded = arena_encode(&remote->node->cluster->scratch, &goodbye->base);
    node_send(remote->node,
              ITEM(CLOSED, .stay = remote->tunnel, .data = {encoded.size, encoded.data}));
    unsettle(remote);
}

static void close_connection(void *connection) {
    Meadow__Goodbye goodbye = MEADOW__GOODBYE__INIT;
    goodbye.come_back = true;
    close_with(connection, &goodbye);
}

/* The core hands such a session one event at a time, so its kind is the tag after the first length.
 */
static unsigned kind_of(const uint8_t *envelope) {
    do envelope++;
    while (*envelope & 0x80);
    return envelope[1] >> 3;
}

/* The client was welcomed at home, and hears of its Hello here only if that has been refused. */
static void take_greeting_or_goodbye(struct remote_session *remote, const uint8_t *bytes,
                                     size_t size) {
    struct arena *scratch = &remote->node->cluster->scratch;
    arena_reset(scratch);
    const Meadow__Envelope *envelope =
        arena_decode(scratch, &meadow__envelope__descriptor, bytes, size);
    const Meadow__Event *event = envelope->events[0];
    Meadow__Goodbye refusal = MEADOW__GOODBYE__INIT;
    remote->greeting = false;
    if (event->kind_case == MEADOW__EVENT__KIND_GOODBYE) {
        close_with(remote, event->goodbye);
    } else if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        refusal.reason = event->reply->error;
        close_with(remote, &refusal);
    }
}

static bool send_event(void *connection, const uint8_t *envelope, size_t size) {
    struct remote_session *remote = connection;
    if (remote->closed || !size) return true;
    unsigned kind = kind_of(envelope);
    bool is_reply = kind == MEADOW__EVENT__KIND_REPLY;
    if (kind == MEADOW__EVENT__KIND_GOODBYE || (is_reply && remote->greeting))
        take_greeting_or_goodbye(remote, envelope, size);
    else
        node_send(remote->node, ITEM(EVENT, .stay = remote->tunnel,
                                     .data = {size, (uint8_t *)envelope}, .flag = is_reply));
    return true;
}

static const struct transport remote_transport = {send_event, close_connection};

static void admit(struct node *node, const Meadow__Item *open) {
    struct core *core = node->cluster->core;
    const Meadow__Visitor *who = open->visitor;
    struct peer peer = {.trusted = who && who->trusted};
    if (!who || who->key.len != BATCH_KEY_BYTES || who->address.len != sizeof peer.address) return;
    memcpy(peer.address, who->address.data, sizeof peer.address);
    struct remote_session *remote = allocate(sizeof *remote);
    *remote = (struct remote_session){.tunnel = open->stay, .node = node, .greeting = true};
    HASH_ADD(hh, node->remote_sessions, tunnel, sizeof remote->tunnel, remote);
    remote->session = core_connect_remote(core, &remote_transport, remote, &peer, who->key.data);
    core_set_spectators(core, remote->session, open->number);

    Meadow__Hello hello = MEADOW__HELLO__INIT;
    hello.version = CORE_PROTOCOL_VERSION;
    hello.views = who->views;
    hello.name = (ProtobufCBinaryData){strlen(who->name), (uint8_t *)who->name};
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.kind_case = MEADOW__REQUEST__KIND_HELLO;
    request.hello = &hello;
    struct bytes encoded = arena_encode(&node->cluster->received, &request.base);
    core_receive(core, remote->session, encoded.data, encoded.size);
}

static struct watched_room *find_watched_room(const struct node *node, uint64_t room_id) {
    struct watched_room *room;
    HASH_FIND(hh, node->watched_rooms, &room_id, sizeof room_id, room);
    return room;
}

/* The link that leads to it, or else the list's end. */
static struct watch **find_watch(struct remote_session *remote, uint64_t room_id) {
    struct watch **slot = &remote->watches;
    while (*slot && (*slot)->room_id != room_id) slot = &(*slot)->next;
    return slot;
}

static void start_watching(struct remote_session *remote, uint64_t room_id) {
    struct watch **slot = find_watch(remote, room_id);
    if (*slot) return;
    struct watched_room *room = find_watched_room(remote->node, room_id);
    if (!room) {
        room = allocate(sizeof *room);
        room->room_id = room_id;
        HASH_ADD(hh, remote->node->watched_rooms, room_id, sizeof room_id, room);
    }
    room->spectators++;
    *slot = allocate(sizeof **slot);
    (*slot)->room_id = room_id;
}

static void stop_watching(struct remote_session *remote, struct watch **slot) {
    struct watch *watch = *slot;
    if (!watch) return;
    *slot = watch->next;
    struct watched_room *room = find_watched_room(remote->node, watch->room_id);
    free(watch);
    if (!room || --room->spectators) return;
    HASH_DEL(remote->node->watched_rooms, room);
    free(room);
}

static void end_session(struct remote_session *remote, bool excused) {
    struct node *node = remote->node;
    struct cluster *cluster = node->cluster;
    if (excused) core_excuse(cluster->core, remote->session);
    core_disconnect(cluster->core, remote->session);
    while (remote->watches) stop_watching(remote, &remote->watches);
    if (remote->prev) DL_DELETE(cluster->unsettled, remote);
    HASH_DEL(node->remote_sessions, remote);
    free(remote);
}

static struct remote_session *find_remote(const struct node *node, uint64_t tunnel) {
    struct remote_session *remote;
    HASH_FIND(hh, node->remote_sessions, &tunnel, sizeof tunnel, remote);
    return remote;
}

struct session *remote_session_find(const struct node *node, uint64_t tunnel) {
    const struct remote_session *remote = find_remote(node, tunnel);
    return remote ? remote->session : NULL;
}

const struct node *remote_session_home(const struct session *session) {
    const struct remote_session *remote = core_outlet(session)->connection;
    return remote ? remote->node : NULL;
}

void remote_session_tell_home(struct session *session, Meadow__Item *item) {
    const struct remote_session *remote = core_outlet(session)->connection;
    if (!remote) return;
    item->stay = remote->tunnel;
    node_send(remote->node, item);
}

void remote_sessions_take(struct node *node, const Meadow__Item *item) {
    struct core *core = node->cluster->core;
    struct remote_session *remote = find_remote(node, item->stay);
    if (!remote && item->kind == MEADOW__ITEM__KIND__OPEN) admit(node, item);
    if (!remote) return;
    if (item->kind == MEADOW__ITEM__KIND__REQUEST)
        core_receive(core, remote->session, item->data.data, item->data.len);
    else if (item->kind == MEADOW__ITEM__KIND__SHOW_AGAIN)
        core_show_again(core, remote->session, item->room_id);
    else if (item->kind == MEADOW__ITEM__KIND__CROWD)
        core_set_spectators(core, remote->session, item->number);
    else if (item->kind == MEADOW__ITEM__KIND__LEAVE)
        end_session(remote, item->flag);
}

void remote_session_send_back(struct session *session) {
    struct remote_session *remote = core_outlet(session)->connection;
    if (!remote) return;
    node_send(remote->node, ITEM(ASK_AGAIN, .stay = remote->tunnel));
    unsettle(remote);
}

void remote_sessions_follow(void *context, struct session *session, uint64_t room_id,
                            const char *room, bool spectator) {
    (void)context;
    struct remote_session *remote = core_outlet(session)->connection;
    if (!remote) return;
    if (spectator) start_watching(remote, room_id);
    node_send(remote->node, ITEM(FOLLOW, .stay = remote->tunnel, .room_id = room_id,
                                 .name = (char *)room, .flag = spectator));
}

void remote_sessions_unfollow(void *context, struct session *session, uint64_t room_id,
                              bool spectator) {
    (void)context;
    struct remote_session *remote = core_outlet(session)->connection;
    if (!remote) return;
    if (spectator) stop_watching(remote, find_watch(remote, room_id));
    node_send(remote->node,
              ITEM(UNFOLLOW, .stay = remote->tunnel, .room_id = room_id, .flag = spectator));
}

void remote_sessions_broadcast(void *context, uint64_t room_id, struct bytes event) {
    struct cluster *cluster = context;
    const Meadow__Item *item =
        ITEM(BROADCAST, .room_id = room_id, .data = {event.size, event.data});
    for (size_t i = 0; i < cluster->node_count; i++)
        if (find_watched_room(cluster->nodes[i], room_id)) node_send(cluster->nodes[i], item);
}

uint64_t remote_sessions_overdue_ms(const struct session *session) {
    const struct remote_session *remote = core_outlet(session)->connection;
    if (!remote) return 0;
    const struct cluster *cluster = remote->node->cluster;
    uint64_t unheard_ms = cluster_now_ms(cluster) - remote->node->heard_ms;
    return unheard_ms > uv_timer_get_repeat(&cluster->tick) * 5 / 4 ? unheard_ms : 0;
}

void remote_sessions_settle(struct cluster *cluster) {
    for (struct remote_session *remote; (remote = cluster->unsettled);) {
        DL_DELETE(cluster->unsettled, remote);
        remote->prev = NULL;
        if (remote->closed)
            end_session(remote, false);
        else
            core_forward_done(cluster->core, remote->session);
    }
    arena_reset(&cluster->scratch);
}

void remote_sessions_lose(struct node *node) {
    for (struct remote_session *remote = node->remote_sessions, *next; remote; remote = next) {
        next = remote->hh.next;
        end_session(remote, true);
    }
}
