#include "nodes.h"

#include <stdlib.h>
#include <utlist.h>

enum { PAUSE_NOTICE_MS = 1000, MAX_REASON_BYTES = 4096 };

struct traveller {
    struct session *session;
    struct stay *stays;
    struct stay *asked; /* Where its request is. */
    bool must_ask_again, told_pause;
    bool let_down; /* It is being sent away because a node was lost. */
    uint64_t waiting_since_ms;
    struct traveller *prev, *next;
};

struct stay {
    uint64_t id;
    struct node *node;
    struct traveller *traveller;
    struct place *places;
    struct stay *next;
    UT_hash_handle hh;
};

static struct traveller *traveller_of(struct session *session) {
    if (!*core_forwarding(session)) {
        struct traveller *traveller = *core_forwarding(session) = allocate(sizeof *traveller);
        traveller->session = session;
    }
    return *core_forwarding(session);
}

static struct node *find_reachable(const struct cluster *cluster, uint32_t id) {
    struct node *node = node_find(cluster, id);
    return node && node->up && !node->leaving ? node : NULL;
}

static struct stay *stay_at(struct node *node, struct session *session) {
    struct traveller *traveller = traveller_of(session);
    struct stay *stay;
    LL_SEARCH_SCALAR(traveller->stays, stay, node, node);
    if (stay) return stay;
    stay = allocate(sizeof *stay);
    *stay = (struct stay){.id = ++node->cluster->last_stay, .node = node, .traveller = traveller};
    LL_PREPEND(traveller->stays, stay);
    HASH_ADD(hh, node->stays, id, sizeof stay->id, stay);

    Meadow__Visitor visitor = MEADOW__VISITOR__INIT;
    if (core_describe(session).name) visitor.name = (char *)core_describe(session).name;
    visitor.key = (ProtobufCBinaryData){BATCH_KEY_BYTES, (uint8_t *)core_describe(session).key};
    visitor.address = (ProtobufCBinaryData){16, (uint8_t *)core_describe(session).peer->address};
    visitor.trusted = core_describe(session).peer->trusted;
    Meadow__Item open = node_item(MEADOW__ITEM__KIND__OPEN, stay->id);
    open.visitor = &visitor;
    open.number = core_describe(session).spectators;
    node_send(node, &open);
    return stay;
}

static void end_stay(struct stay *stay) {
    struct node *node = stay->node;
    Meadow__Item leave = node_item(MEADOW__ITEM__KIND__LEAVE, stay->id);
    leave.flag = node->cluster->stopping || node->cluster->stranded || stay->traveller->let_down;
    node_send(node, &leave);
    while (stay->places) place_exit(node, &stay->places);
    if (stay->traveller->asked == stay) stay->traveller->asked = NULL;
    LL_DELETE(stay->traveller->stays, stay);
    HASH_DEL(node->stays, stay);
    free(stay);
}

static void ask_again_later(struct cluster *cluster, struct traveller *traveller) {
    traveller->must_ask_again = true;
    if (traveller->prev) return;
    traveller->waiting_since_ms = cluster_now_ms(cluster);
    DL_APPEND(cluster->waiting, traveller);
}

void travellers_forward(struct cluster *cluster, struct session *session, uint32_t node_id,
                        struct bytes request) {
    struct traveller *traveller = traveller_of(session);
    struct node *node = find_reachable(cluster, node_id);
    if (!node) {
        ask_again_later(cluster, traveller);
        return;
    }
    traveller->asked = stay_at(node, session);
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__REQUEST, traveller->asked->id);
    item.data = (ProtobufCBinaryData){request.size, request.data};
    node_send(node, &item);
}

uint32_t travellers_locate(void *context, const struct session *session, const uint8_t *room,
                           size_t length) {
    (void)context;
    const struct traveller *traveller = *core_forwarding(session);
    for (const struct stay *stay = traveller ? traveller->stays : NULL; stay; stay = stay->next)
        for (const struct place *place = stay->places; place; place = place->next)
            if (text_matches(place->name, room, length)) return stay->node->id;
    return 0;
}

const char *travellers_room(const struct session *session, size_t index) {
    const struct traveller *traveller = *core_forwarding(session);
    for (const struct stay *stay = traveller ? traveller->stays : NULL; stay; stay = stay->next)
        for (const struct place *place = stay->places; place; place = place->next)
            if (!index--) return place->name;
    return NULL;
}

/* Everyone who is signed in stays at the lobby. That is how it knows who is online, and how
 * challenges, bans and revoked keys reach them. */
static void visit_lobby(struct cluster *cluster, struct session *session) {
    if (!core_describe(session).name || core_describe(session).kind == SESSION_REMOTE) return;
    struct node *lobby = find_reachable(cluster, cluster->lobby);
    if (lobby)
        stay_at(lobby, session);
    else if (!cluster->self || cluster->lobby != cluster->self)
        cluster->lobby_lacks_someone = true;
}

static void forget(struct cluster *cluster, struct traveller *traveller) {
    for (struct stay *stay = traveller->stays, *next; stay; stay = next) {
        next = stay->next;
        end_stay(stay);
    }
    fanout_send_owed(core_fanout(cluster->core));
    if (traveller->prev) DL_DELETE(cluster->waiting, traveller);
    *core_forwarding(traveller->session) = NULL;
    free(traveller);
}

static void ask_for_skipped_states(const struct stay *stay) {
    for (const struct place *place = stay->places; place; place = place->next) {
        Meadow__Item item = node_item(MEADOW__ITEM__KIND__SHOW_AGAIN, stay->id);
        item.room_id = place->room_id;
        if (place->reader.skipped) node_send(stay->node, &item);
    }
}

void travellers_note(void *context, struct session *session, enum session_news news) {
    struct traveller *traveller = *core_forwarding(session);
    if (news == SESSION_SIGNED_IN) visit_lobby(context, session);
    if (!traveller) return;
    for (const struct stay *stay = traveller->stays; stay; stay = stay->next) {
        Meadow__Item crowd = node_item(MEADOW__ITEM__KIND__CROWD, stay->id);
        crowd.number = core_describe(session).spectators;
        if (news == SESSION_SPECTATORS_CHANGED) node_send(stay->node, &crowd);
        if (news == SESSION_DRAINED) ask_for_skipped_states(stay);
    }
    if (news == SESSION_ENDED) forget(context, traveller);
}

/* A client that had only been present there need not know. */
static void lose_stay(struct stay *stay, const Meadow__Goodbye *goodbye) {
    struct cluster *cluster = stay->node->cluster;
    struct traveller *traveller = stay->traveller;
    const Meadow__Error *reason = goodbye && !goodbye->come_back ? goodbye->reason : NULL;
    if (reason && strlen(reason->code) + strlen(reason->message) <= MAX_REASON_BYTES) {
        core_dismiss(cluster->core, traveller->session, reason->code, reason->message, false);
    } else if (stay->places || traveller->asked == stay) {
        traveller->let_down = true;
        core_dismiss(cluster->core, traveller->session, "room_moved",
                     "Play is paused while the room moves to another machine. Nothing is lost.",
                     true);
    } else {
        end_stay(stay);
        cluster->lobby_lacks_someone = true;
    }
}

void travellers_lose(struct node *node) {
    while (node->stays) lose_stay(node->stays, NULL);
}

static void take_event(struct cluster *cluster, struct stay *stay, const Meadow__Item *item) {
    struct traveller *traveller = stay->traveller;
    fanout_tell(core_fanout(cluster->core), core_outlet(traveller->session),
                (struct bytes){item->data.data, item->data.len});
    if (!item->flag || traveller->asked != stay) return;
    traveller->asked = NULL;
    core_forward_done(cluster->core, traveller->session);
}

void travellers_take(struct node *node, const Meadow__Item *item) {
    struct cluster *cluster = node->cluster;
    struct stay *stay;
    HASH_FIND(hh, node->stays, &item->stay, sizeof item->stay, stay);
    if (!stay) return;
    if (item->kind == MEADOW__ITEM__KIND__EVENT) {
        take_event(cluster, stay, item);
    } else if (item->kind == MEADOW__ITEM__KIND__ASK_AGAIN && stay->traveller->asked == stay) {
        stay->traveller->asked = NULL;
        ask_again_later(cluster, stay->traveller);
    } else if (item->kind == MEADOW__ITEM__KIND__FOLLOW) {
        place_enter(node, &stay->places, stay->traveller->session, item);
    } else if (item->kind == MEADOW__ITEM__KIND__UNFOLLOW) {
        struct place **place = place_find(&stay->places, item->room_id, item->flag);
        if (*place) place_exit(node, place);
    } else if (item->kind == MEADOW__ITEM__KIND__CLOSED) {
        lose_stay(stay, arena_decode(&cluster->received, &meadow__goodbye__descriptor,
                                     item->data.data, item->data.len));
    }
}

static void retry(struct cluster *cluster, struct traveller *traveller) {
    struct session *session = traveller->session;
    if (!core_describe(session).waiting) {
        if (traveller->told_pause) core_tell_pause(cluster->core, session, NULL);
        traveller->told_pause = false;
        return;
    }
    DL_APPEND(cluster->waiting, traveller);
    if (!traveller->must_ask_again) return;
    if (!traveller->told_pause &&
        cluster_now_ms(cluster) - traveller->waiting_since_ms > PAUSE_NOTICE_MS) {
        traveller->told_pause = true;
        core_tell_pause(
            cluster->core, session,
            "Play is paused until the room's machine can be reached. Clocks are stopped.");
    }
    traveller->must_ask_again = false;
    core_forward_again(cluster->core, session);
}

void travellers_retry(struct cluster *cluster) {
    struct traveller *traveller;
    size_t count;
    DL_COUNT(cluster->waiting, traveller, count);
    while (count-- && (traveller = cluster->waiting)) {
        DL_DELETE(cluster->waiting, traveller);
        traveller->prev = NULL;
        retry(cluster, traveller);
    }
    if (!cluster->lobby_lacks_someone) return;
    cluster->lobby_lacks_someone = false;
    for (struct session *session = NULL; (session = core_next_session(cluster->core, session));)
        visit_lobby(cluster, session);
}
