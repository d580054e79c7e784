/* A node's view of the cluster. Private to this folder. */
#ifndef MEADOW_NODES_H
#define MEADOW_NODES_H

#include "bus.h"
#include "cluster.h"
#include "cluster.pb-c.h"
#include "neighbours.h"

#include <uthash.h>

/* Another node, and all that this one has going with it in the current generation. */
struct node {
    struct cluster *cluster;
    uint32_t id;
    uint64_t generation, sent, received, heard_ms;
    bool up; /* It has been heard in this generation, and lately. */
    bool linked, saving, leaving;
    struct buffer items;      /* For the next packet. */
    struct stay *stays;       /* Our clients there, by id. */
    struct relay *relays;     /* The rooms that they watch there, by room id. */
    struct visitor *visitors; /* Its clients here, by stay. */
    struct tap *taps;         /* The rooms that they watch here, by room id. */
};

struct cluster {
    struct engine *engine;
    struct core *core; /* Its time is brought up to date at the start of each event. */
    uint32_t lease_ms;
    struct bus *bus;
    struct neighbours neighbours;
    struct engine_hook hook;
    uv_timer_t tick;
    struct arena received, scratch;

    uint32_t self, lobby; /* 0 until the first meeting. */
    size_t node_count;
    struct node *nodes[BATCH_MAX_NODES];
    uint64_t met_ms, woke_rooms_ms, well_ms;
    bool meeting, resigned, stranded, unlinked, stopping;

    struct census *censuses;
    uint64_t last_stay;
    bool lobby_lacks_someone;
    struct traveller *waiting;    /* Those whose request could not be sent, or who were told so. */
    struct visitor *visitors_due; /* Those that the core must be told about. */
};

static inline uint64_t cluster_now_ms(const struct cluster *cluster) {
    return uv_now(engine_loop(cluster->engine));
}

/* For what is done this many times in a lease. A long lease must not slow the news of other nodes
 * and of operators' commands. */
static inline uint32_t cluster_interval_ms(const struct cluster *cluster, uint32_t times) {
    enum { LONGEST_MS = 4000 };
    return (cluster->lease_ms < LONGEST_MS ? cluster->lease_ms : LONGEST_MS) / times;
}

/* nodes.c: an ordered channel to each other node, which says so when it has lost anything. */

struct node *node_find(const struct cluster *cluster, uint32_t id);
void node_add(struct cluster *cluster, uint32_t id);
void node_remove(struct cluster *cluster, size_t index);
/* An item of this kind with nothing else set. */
Meadow__Item node_item(Meadow__Item__Kind kind, uint64_t stay);
/* Does nothing unless the node is up. */
void node_send(struct node *node, const Meadow__Item *item);
void nodes_send_all(struct cluster *cluster, const Meadow__Item *item);
/* With `heartbeat`, sends a packet even to those who are owed nothing. */
void nodes_flush(struct cluster *cluster, bool heartbeat);
void nodes_receive(void *context, const uint8_t *bytes, size_t size);
void nodes_drop_silent(struct cluster *cluster);

/* travellers.c: this node's clients, elsewhere. */

void travellers_take(struct node *node, const Meadow__Item *item);
void travellers_forward(struct cluster *cluster, struct session *session, uint32_t node_id,
                        struct bytes request);
uint32_t travellers_locate(void *context, const struct session *session, const uint8_t *room,
                           size_t length);
const char *travellers_room(const struct session *session, size_t index);
void travellers_note(void *context, struct session *session, enum session_news news);
/* Sends again what could not be sent, and has the lobby hear of everyone. */
void travellers_retry(struct cluster *cluster);
void travellers_lose(struct node *node);

/* places.c: the rooms that they are in there. */

struct place {
    struct place *next;
    uint64_t room_id;
    char name[TEXT_ROOM_SIZE];
    struct relay *relay; /* NULL for a player. */
    struct reader reader;
};

void place_enter(struct node *node, struct place **places, struct session *session,
                 const Meadow__Item *follow);
struct place **place_find(struct place **places, uint64_t room_id, bool spectator);
/* Unlinks and frees `*slot`. */
void place_exit(struct node *node, struct place **slot);
void places_broadcast(struct node *node, const Meadow__Item *broadcast);

/* visitors.c: other nodes' clients, here. */

void visitors_take(struct node *node, const Meadow__Item *item);
void visitors_send_back(struct session *session);
void visitors_follow(void *context, struct session *session, uint64_t room_id, const char *room,
                     bool spectator);
void visitors_unfollow(void *context, struct session *session, uint64_t room_id, bool spectator);
void visitors_broadcast(void *context, uint64_t room_id, struct bytes event);
uint64_t visitors_overdue_ms(const struct session *session);
/* Makes the calls into the core that its own callbacks could not. */
void visitors_settle(struct cluster *cluster);
void visitors_lose(struct node *node);

/* cluster.c */

void cluster_take_rating(struct node *node, const Meadow__Item *item);

/* census.c */

void census_answer(struct node *node, const Meadow__Item *ask);
void census_take(struct node *node, const Meadow__Item *part);
void censuses_expire(struct cluster *cluster);

/* meetings.c: who the nodes are, by the store. */

/* Renews the lease and looks round, if that is due. */
void meeting_call(struct cluster *cluster);
bool meeting_is_recent(const struct cluster *cluster);

#endif
