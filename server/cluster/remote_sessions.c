#include "nodes.h"

#include <stdlib.h>
#include <utlist.h>

struct visitor {
    uint64_t stay;
    struct node *node;
    struct session *session;
    uint64_t *watching; /* Room ids. */
    size_t watching_count;
    bool greeting, closed;
    struct visitor *prev, *next; /* In `visitors_due`, if it is closed or was sent back. */
    UT_hash_handle hh;
};

/* How many of a node's clients watch a room here. */
struct tap {
    uint64_t room_id;
    size_t spectators;
    UT_hash_handle hh;
};

static void make_due(struct visitor *visitor) {
    if (!visitor->prev) DL_APPEND(visitor->node->cluster->visitors_due, visitor);
}

static void close_with(struct visitor *visitor, const Meadow__Goodbye *goodbye) {
    if (visitor->closed) return;
    visitor->closed = true;
    struct bytes encoded = arena_encode(&visitor->node->cluster->scratch, &goodbye->base);
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__CLOSED, visitor->stay);
    item.data = (ProtobufCBinaryData){encoded.size, encoded.data};
    node_send(visitor->node, &item);
    make_due(visitor);
}

static void close_link(void *link) {
    Meadow__Goodbye goodbye = MEADOW__GOODBYE__INIT;
    goodbye.come_back = true;
    close_with(link, &goodbye);
}

/* The core hands a visitor one event at a time, so its kind is the tag after the first length. */
static unsigned kind_of(const uint8_t *envelope) {
    do envelope++;
    while (*envelope & 0x80);
    return envelope[1] >> 3;
}

/* The client was welcomed at home, and hears of its Hello here only if that has been refused. */
static void take_for_link(struct visitor *visitor, const uint8_t *bytes, size_t size) {
    struct arena *scratch = &visitor->node->cluster->scratch;
    arena_reset(scratch);
    const Meadow__Envelope *envelope =
        arena_decode(scratch, &meadow__envelope__descriptor, bytes, size);
    const Meadow__Event *event = envelope->events[0];
    Meadow__Goodbye refusal = MEADOW__GOODBYE__INIT;
    visitor->greeting = false;
    if (event->kind_case == MEADOW__EVENT__KIND_GOODBYE) {
        close_with(visitor, event->goodbye);
    } else if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        refusal.reason = event->reply->error;
        close_with(visitor, &refusal);
    }
}

static bool send_event(void *link, const uint8_t *envelope, size_t size) {
    struct visitor *visitor = link;
    unsigned kind = size ? kind_of(envelope) : MEADOW__EVENT__KIND__NOT_SET;
    if (visitor->closed || !size) return true;
    if (kind == MEADOW__EVENT__KIND_GOODBYE ||
        (kind == MEADOW__EVENT__KIND_REPLY && visitor->greeting)) {
        take_for_link(visitor, envelope, size);
        return true;
    }
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__EVENT, visitor->stay);
    item.data = (ProtobufCBinaryData){size, (uint8_t *)envelope};
    item.flag = kind == MEADOW__EVENT__KIND_REPLY;
    node_send(visitor->node, &item);
    return true;
}

static const struct transport visitor_link = {send_event, close_link};

static void admit(struct node *node, const Meadow__Item *open) {
    struct core *core = node->cluster->core;
    const Meadow__Visitor *who = open->visitor;
    struct peer peer = {.trusted = who && who->trusted};
    if (!who || who->key.len != BATCH_KEY_BYTES || who->address.len != sizeof peer.address) return;
    memcpy(peer.address, who->address.data, sizeof peer.address);
    struct visitor *visitor = allocate(sizeof *visitor);
    *visitor = (struct visitor){.stay = open->stay, .node = node, .greeting = true};
    HASH_ADD(hh, node->visitors, stay, sizeof visitor->stay, visitor);
    visitor->session = core_connect_remote(core, &visitor_link, visitor, &peer, who->key.data);
    core_set_spectators(core, visitor->session, open->number);

    Meadow__Hello hello = MEADOW__HELLO__INIT;
    hello.version = CORE_PROTOCOL_VERSION;
    hello.name = (ProtobufCBinaryData){strlen(who->name), (uint8_t *)who->name};
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.kind_case = MEADOW__REQUEST__KIND_HELLO;
    request.hello = &hello;
    struct bytes encoded = arena_encode(&node->cluster->received, &request.base);
    core_receive(core, visitor->session, encoded.data, encoded.size);
}

static struct tap *find_tap(const struct node *node, uint64_t room_id) {
    struct tap *tap;
    HASH_FIND(hh, node->taps, &room_id, sizeof room_id, tap);
    return tap;
}

static void stop_watching(struct visitor *visitor, size_t index) {
    struct tap *tap = find_tap(visitor->node, visitor->watching[index]);
    visitor->watching[index] = visitor->watching[--visitor->watching_count];
    if (!tap || --tap->spectators) return;
    HASH_DEL(visitor->node->taps, tap);
    free(tap);
}

static void start_watching(struct visitor *visitor, uint64_t room_id) {
    struct tap *tap = find_tap(visitor->node, room_id);
    if (!tap) {
        tap = allocate(sizeof *tap);
        tap->room_id = room_id;
        HASH_ADD(hh, visitor->node->taps, room_id, sizeof room_id, tap);
    }
    tap->spectators++;
    visitor->watching = reallocate(visitor->watching, ++visitor->watching_count * sizeof room_id);
    visitor->watching[visitor->watching_count - 1] = room_id;
}

static size_t find_watched(const struct visitor *visitor, uint64_t room_id) {
    size_t index = 0;
    while (index < visitor->watching_count && visitor->watching[index] != room_id) index++;
    return index;
}

static void see_off(struct visitor *visitor, bool excused) {
    struct node *node = visitor->node;
    struct cluster *cluster = node->cluster;
    if (excused) core_excuse(cluster->core, visitor->session);
    core_disconnect(cluster->core, visitor->session);
    while (visitor->watching_count) stop_watching(visitor, 0);
    if (visitor->prev) DL_DELETE(cluster->visitors_due, visitor);
    HASH_DEL(node->visitors, visitor);
    free(visitor->watching);
    free(visitor);
}

void visitors_take(struct node *node, const Meadow__Item *item) {
    struct core *core = node->cluster->core;
    struct visitor *visitor;
    HASH_FIND(hh, node->visitors, &item->stay, sizeof item->stay, visitor);
    if (!visitor && item->kind == MEADOW__ITEM__KIND__OPEN) admit(node, item);
    if (!visitor) return;
    if (item->kind == MEADOW__ITEM__KIND__REQUEST)
        core_receive(core, visitor->session, item->data.data, item->data.len);
    else if (item->kind == MEADOW__ITEM__KIND__SHOW_AGAIN)
        core_show_again(core, visitor->session, item->room_id);
    else if (item->kind == MEADOW__ITEM__KIND__CROWD)
        core_set_spectators(core, visitor->session, item->number);
    else if (item->kind == MEADOW__ITEM__KIND__LEAVE)
        see_off(visitor, item->flag);
}

void visitors_send_back(struct session *session) {
    struct visitor *visitor = core_outlet(session)->connection;
    if (!visitor) return;
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__ASK_AGAIN, visitor->stay);
    node_send(visitor->node, &item);
    make_due(visitor);
}

void visitors_follow(void *context, struct session *session, uint64_t room_id, const char *room,
                     bool spectator) {
    (void)context;
    struct visitor *visitor = core_outlet(session)->connection;
    if (!visitor) return;
    if (spectator && find_watched(visitor, room_id) == visitor->watching_count)
        start_watching(visitor, room_id);
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__FOLLOW, visitor->stay);
    item.room_id = room_id;
    item.name = (char *)room;
    item.flag = spectator;
    node_send(visitor->node, &item);
}

void visitors_unfollow(void *context, struct session *session, uint64_t room_id, bool spectator) {
    (void)context;
    struct visitor *visitor = core_outlet(session)->connection;
    if (!visitor) return;
    size_t index = find_watched(visitor, room_id);
    if (spectator && index < visitor->watching_count) stop_watching(visitor, index);
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__UNFOLLOW, visitor->stay);
    item.room_id = room_id;
    item.flag = spectator;
    node_send(visitor->node, &item);
}

void visitors_broadcast(void *context, uint64_t room_id, struct bytes event) {
    struct cluster *cluster = context;
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__BROADCAST, 0);
    item.room_id = room_id;
    item.data = (ProtobufCBinaryData){event.size, event.data};
    for (size_t i = 0; i < cluster->node_count; i++)
        if (find_tap(cluster->nodes[i], room_id)) node_send(cluster->nodes[i], &item);
}

uint64_t visitors_overdue_ms(const struct session *session) {
    const struct visitor *visitor = core_outlet(session)->connection;
    if (!visitor) return 0;
    const struct cluster *cluster = visitor->node->cluster;
    uint64_t unheard_ms = cluster_now_ms(cluster) - visitor->node->heard_ms;
    return unheard_ms > uv_timer_get_repeat(&cluster->tick) * 5 / 4 ? unheard_ms : 0;
}

void visitors_settle(struct cluster *cluster) {
    for (struct visitor *visitor; (visitor = cluster->visitors_due);) {
        DL_DELETE(cluster->visitors_due, visitor);
        visitor->prev = NULL;
        if (visitor->closed)
            see_off(visitor, false);
        else
            core_forward_done(cluster->core, visitor->session);
    }
    arena_reset(&cluster->scratch);
}

void visitors_lose(struct node *node) {
    for (struct visitor *visitor = node->visitors, *next; visitor; visitor = next) {
        next = visitor->hh.next;
        see_off(visitor, true);
    }
}
