#include "forwarding.h"

#include "remote_rooms.h"
#include "remote_summons.h"

#include <stdlib.h>
#include <utlist.h>

enum { PAUSE_NOTICE_MS = 1000, MAX_REASON_BYTES = 4096 };

struct client {
    struct session *session;
    struct tunnel *tunnels;
    struct tunnel *asked; /* Where its request is. */
    bool must_ask_again, told_pause;
    bool let_down; /* It is being sent away because a node was lost. */
    uint64_t waiting_since_ms;
    struct client *prev, *next;
};

struct tunnel {
    uint64_t id;
    struct node *node;
    struct client *client;
    struct remote_room *rooms;
    struct tunnel *next;
    UT_hash_handle hh;
};

static struct client *client_of(struct session *session) {
    if (!*core_forwarding(session)) {
        struct client *client = *core_forwarding(session) = allocate(sizeof *client);
        client->session = session;
    }
    return *core_forwarding(session);
}

static struct node *find_reachable(const struct cluster *cluster, uint32_t id) {
    struct node *node = node_find(cluster, id);
    return node && node->up && !node->leaving ? node : NULL;
}

static struct tunnel *find_tunnel(const struct node *node, uint64_t id) {
    struct tunnel *tunnel;
    HASH_FIND(hh, node->tunnels, &id, sizeof id, tunnel);
    return tunnel;
}

static struct tunnel *tunnel_to(struct node *node, struct session *session) {
    struct client *client = client_of(session);
    struct tunnel *tunnel;
    LL_SEARCH_SCALAR(client->tunnels, tunnel, node, node);
    if (tunnel) return tunnel;
    tunnel = allocate(sizeof *tunnel);
    *tunnel = (struct tunnel){.id = ++node->cluster->last_id, .node = node, .client = client};
    LL_PREPEND(client->tunnels, tunnel);
    HASH_ADD(hh, node->tunnels, id, sizeof tunnel->id, tunnel);

    struct session_facts facts = core_describe(session);
    Meadow__Visitor who = MEADOW__VISITOR__INIT;
    who.name = (char *)facts.name;
    who.key = (ProtobufCBinaryData){BATCH_KEY_BYTES, (uint8_t *)facts.key};
    who.address = (ProtobufCBinaryData){sizeof facts.peer->address, (uint8_t *)facts.peer->address};
    who.trusted = facts.peer->trusted;
    who.views = facts.wants_views;
    node_send(node, ITEM(OPEN, .stay = tunnel->id, .visitor = &who, .number = facts.spectators));
    return tunnel;
}

static void end_tunnel(struct tunnel *tunnel) {
    struct node *node = tunnel->node;
    bool excused =
        node->cluster->stopping || node->cluster->lease.stranded || tunnel->client->let_down;
    node_send(node, ITEM(LEAVE, .stay = tunnel->id, .flag = excused));
    while (tunnel->rooms) remote_room_exit(node, &tunnel->rooms);
    if (tunnel->client->asked == tunnel) tunnel->client->asked = NULL;
    LL_DELETE(tunnel->client->tunnels, tunnel);
    HASH_DEL(node->tunnels, tunnel);
    free(tunnel);
}

static void ask_again_later(struct cluster *cluster, struct client *client) {
    client->must_ask_again = true;
    if (client->prev) return;
    client->waiting_since_ms = cluster_now_ms(cluster);
    DL_APPEND(cluster->waiting, client);
}

void forwarding_send(struct cluster *cluster, struct session *session, uint32_t node_id,
                     struct bytes request) {
    struct client *client = client_of(session);
    struct node *node = find_reachable(cluster, node_id);
    if (!node) {
        ask_again_later(cluster, client);
        return;
    }
    client->asked = tunnel_to(node, session);
    node_send(node, ITEM(REQUEST, .stay = client->asked->id, .data = {request.size, request.data}));
}

bool forwarding_follow_room(struct cluster *cluster, struct session *session, uint32_t node_id,
                            Meadow__Item *item) {
    struct node *node = find_reachable(cluster, node_id);
    if (!node) return false;
    struct tunnel *tunnel = tunnel_to(node, session);
    item->stay = tunnel->id;
    remote_room_enter(node, &tunnel->rooms, session, item);
    node_send(node, item);
    return true;
}

struct session *forwarding_session(const struct node *node, uint64_t tunnel_id) {
    const struct tunnel *tunnel = find_tunnel(node, tunnel_id);
    return tunnel ? tunnel->client->session : NULL;
}

uint32_t forwarding_locate(void *context, const struct session *session, const uint8_t *name,
                           size_t length) {
    (void)context;
    const struct client *client = *core_forwarding(session);
    for (const struct tunnel *tunnel = client ? client->tunnels : NULL; tunnel;
         tunnel = tunnel->next)
        for (const struct remote_room *room = tunnel->rooms; room; room = room->next)
            if (text_matches(room->name, name, length)) return tunnel->node->id;
    return 0;
}

const char *forwarding_room(const struct session *session, size_t index) {
    const struct client *client = *core_forwarding(session);
    for (const struct tunnel *tunnel = client ? client->tunnels : NULL; tunnel;
         tunnel = tunnel->next)
        for (const struct remote_room *room = tunnel->rooms; room; room = room->next)
            if (!index--) return room->name;
    return NULL;
}

/* Everyone who is signed in has a tunnel to the lobby. That is how it knows who is online, and how
 * challenges, bans and revoked keys reach them. */
static void join_lobby(struct cluster *cluster, struct session *session) {
    struct session_facts facts = core_describe(session);
    if (!facts.name || facts.kind == SESSION_REMOTE) return;
    struct node *lobby = find_reachable(cluster, cluster->lobby);
    if (lobby)
        tunnel_to(lobby, session);
    else if (!cluster->self || cluster->lobby != cluster->self)
        cluster->lobby_lacks_someone = true;
}

static void forget(struct cluster *cluster, struct client *client) {
    struct tunnel *tunnel, *next;
    LL_FOREACH_SAFE(client->tunnels, tunnel, next) end_tunnel(tunnel);
    fanout_send_owed(core_fanout(cluster->core));
    if (client->prev) DL_DELETE(cluster->waiting, client);
    *core_forwarding(client->session) = NULL;
    free(client);
}

static void ask_for_skipped_states(const struct tunnel *tunnel) {
    for (const struct remote_room *room = tunnel->rooms; room; room = room->next)
        if (room->reader.skipped)
            node_send(tunnel->node, ITEM(SHOW_AGAIN, .stay = tunnel->id, .room_id = room->room_id));
}

void forwarding_note(void *context, struct session *session, enum session_news news) {
    struct client *client = *core_forwarding(session);
    if (news == SESSION_SIGNED_IN) {
        join_lobby(context, session);
        remote_summons_note_sign_in(context, core_describe(session).name);
    }
    if (!client) return;
    for (const struct tunnel *tunnel = client->tunnels; tunnel; tunnel = tunnel->next) {
        if (news == SESSION_SPECTATORS_CHANGED)
            node_send(tunnel->node,
                      ITEM(CROWD, .stay = tunnel->id, .number = core_describe(session).spectators));
        if (news == SESSION_DRAINED) ask_for_skipped_states(tunnel);
    }
    if (news == SESSION_ENDED) forget(context, client);
}

/* A client that had only been present there need not know. */
static void lose_tunnel(struct tunnel *tunnel, const Meadow__Goodbye *goodbye) {
    struct cluster *cluster = tunnel->node->cluster;
    struct client *client = tunnel->client;
    const Meadow__Error *reason = goodbye && !goodbye->come_back ? goodbye->reason : NULL;
    if (reason && strlen(reason->code) + strlen(reason->message) <= MAX_REASON_BYTES) {
        core_dismiss(cluster->core, client->session, reason->code, reason->message, false);
    } else if (tunnel->rooms || client->asked == tunnel) {
        client->let_down = true;
        core_dismiss(cluster->core, client->session, "room_moved",
                     "Play is paused while the room moves to another machine. Nothing is lost.",
                     true);
    } else {
        end_tunnel(tunnel);
        cluster->lobby_lacks_someone = true;
    }
}

void forwarding_lose(struct node *node) {
    while (node->tunnels) lose_tunnel(node->tunnels, NULL);
}

static void take_event(struct cluster *cluster, struct tunnel *tunnel, const Meadow__Item *item) {
    struct client *client = tunnel->client;
    fanout_tell(core_fanout(cluster->core), core_outlet(client->session),
                (struct bytes){item->data.data, item->data.len});
    if (!item->flag || client->asked != tunnel) return;
    client->asked = NULL;
    core_forward_done(cluster->core, client->session);
}

void forwarding_take(struct node *node, const Meadow__Item *item) {
    struct cluster *cluster = node->cluster;
    struct tunnel *tunnel = find_tunnel(node, item->stay);
    if (!tunnel) return;
    if (item->kind == MEADOW__ITEM__KIND__EVENT) {
        take_event(cluster, tunnel, item);
    } else if (item->kind == MEADOW__ITEM__KIND__ASK_AGAIN && tunnel->client->asked == tunnel) {
        tunnel->client->asked = NULL;
        ask_again_later(cluster, tunnel->client);
    } else if (item->kind == MEADOW__ITEM__KIND__FOLLOW) {
        remote_room_enter(node, &tunnel->rooms, tunnel->client->session, item);
    } else if (item->kind == MEADOW__ITEM__KIND__UNFOLLOW) {
        struct remote_room **room = remote_room_find(&tunnel->rooms, item->room_id, item->flag);
        if (*room) remote_room_exit(node, room);
    } else if (item->kind == MEADOW__ITEM__KIND__CLOSED) {
        lose_tunnel(tunnel, arena_decode(&cluster->received, &meadow__goodbye__descriptor,
                                         item->data.data, item->data.len));
    }
}

static void retry(struct cluster *cluster, struct client *client) {
    struct session *session = client->session;
    if (!core_describe(session).waiting) {
        if (client->told_pause) core_tell_pause(cluster->core, session, NULL);
        client->told_pause = false;
        return;
    }
    DL_APPEND(cluster->waiting, client);
    if (!client->must_ask_again) return;
    if (!client->told_pause &&
        cluster_now_ms(cluster) - client->waiting_since_ms > PAUSE_NOTICE_MS) {
        client->told_pause = true;
        core_tell_pause(
            cluster->core, session,
            "Play is paused until the room's machine can be reached. Clocks are stopped.");
    }
    client->must_ask_again = false;
    core_forward_again(cluster->core, session);
}

void forwarding_retry(struct cluster *cluster) {
    struct client *client;
    size_t count;
    DL_COUNT(cluster->waiting, client, count);
    while (count-- && (client = cluster->waiting)) {
        DL_DELETE(cluster->waiting, client);
        client->prev = NULL;
        retry(cluster, client);
    }
    if (!cluster->lobby_lacks_someone) return;
    cluster->lobby_lacks_someone = false;
    for (struct session *session = NULL; (session = core_next_session(cluster->core, session));)
        join_lobby(cluster, session);
}
