/* This node's view of the cluster, and an ordered channel to each other node. A channel that loses
 * anything starts a new generation, and whoever made it do so must forget all that was going on
 * with that node. */
#ifndef MEADOW_NODES_H
#define MEADOW_NODES_H

#include "bus.h"
#include "cluster.pb-c.h"
#include "engine.h"
#include "lease_keeper.h"
#include "neighbours.h"

#include <uthash.h>

/* Another node, and all that this one has going with it in the current generation. */
struct node {
    struct cluster *cluster;
    uint32_t id;
    uint64_t generation, sent, received, heard_ms;
    bool up; /* It has been heard in this generation, and lately. */
    bool connected, saving, leaving, takes_handovers;
    /* The store shows it alive and on NATS, yet it is not heard. It is `apart` once that has
     * lasted. */
    bool unheard, apart;
    uint64_t unheard_since_ms;
    struct buffer items;                    /* For the next packet. */
    struct tunnel *tunnels;                 /* Our clients there, by id. */
    struct relay *relays;                   /* The rooms that they watch there, by room id. */
    struct remote_session *remote_sessions; /* Its clients here, by tunnel. */
    struct watched_room *watched_rooms;     /* The rooms that they watch here, by room id. */
};

struct cluster {
    struct engine *engine;
    struct core *core; /* Its time is brought up to date at the start of each event. */
    struct bus *bus;
    struct neighbours neighbours;
    struct engine_hook hook;
    uv_timer_t tick;
    struct arena received, scratch;

    struct lease_keeper lease;
    uint32_t self, lobby; /* 0 until the store has listed the nodes. */
    size_t node_count;
    struct node *nodes[BATCH_MAX_NODES];
    uint64_t ticked_ms, listening_since_ms; /* The second is the end of its last stall. */
    uint64_t woke_rooms_ms;
    uint32_t rewinds;
    bool disconnected, stopping;

    struct who_query *who_queries;
    uint64_t last_id; /* Of a tunnel or a query. */
    bool lobby_lacks_someone;
    struct client *waiting; /* Those whose request could not be sent, or who were told so. */
    struct remote_session *unsettled; /* Those that the core must be told about. */
};

static inline uint64_t cluster_now_ms(const struct cluster *cluster) {
    return uv_now(engine_loop(cluster->engine));
}

struct node *node_find(const struct cluster *cluster, uint32_t id);
void node_start_generation(struct node *node, uint64_t generation);
/* Returns whether a packet, which must not be of an older generation, has started a new one. */
bool node_check_order(struct node *node, const Meadow__Packet *packet);
/* Call next. Returns whether its items are to be taken. */
bool node_hear(struct node *node, const Meadow__Packet *packet);

/* The arguments after the kind are designated initialisers of the other fields. */
#define ITEM(KIND, ...)                                                                            \
    (&(Meadow__Item){PROTOBUF_C_MESSAGE_INIT(&meadow__item__descriptor),                           \
                     .kind = MEADOW__ITEM__KIND__##KIND, __VA_ARGS__})
/* Does nothing unless the node is up. */
void node_send(struct node *node, const Meadow__Item *item);
void nodes_send_all(struct cluster *cluster, const Meadow__Item *item);
/* With `heartbeat`, sends a packet even to those who are owed nothing. */
void nodes_flush(struct cluster *cluster, bool heartbeat);

#endif
