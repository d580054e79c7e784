#include "log.h"
#include "nodes.h"

#include <stdlib.h>

enum { TICKS_PER_LEASE = 16, UNKNOWN_NODE = INT32_MAX };

static uint32_t find_lobby(void *context) {
    const struct cluster *cluster = context;
    if (!cluster->self) return UNKNOWN_NODE;
    return cluster->lobby == cluster->self ? 0 : cluster->lobby;
}

static void forward(void *context, struct session *session, uint32_t node, struct bytes request) {
    if (core_describe(session).kind == SESSION_REMOTE)
        visitors_send_back(session);
    else
        travellers_forward(context, session, node, request);
}

static void share_rating(void *context, const char *name, const char *game, uint16_t rating) {
    Meadow__Item item = node_item(MEADOW__ITEM__KIND__RATED, 0);
    item.name = (char *)name;
    item.data = (ProtobufCBinaryData){strlen(game), (uint8_t *)game};
    item.number = rating;
    nodes_send_all(context, &item);
}

void cluster_take_rating(struct node *node, const Meadow__Item *item) {
    if (!text_check_name(item->name, strlen(item->name)))
        core_set_rating(node->cluster->core, item->name,
                        (struct bytes){item->data.data, item->data.len}, (uint16_t)item->number);
}

static void watch_bus(struct cluster *cluster) {
    bool unlinked = !bus_is_connected(cluster->bus);
    if (unlinked == cluster->unlinked) return;
    cluster->unlinked = unlinked;
    log_line(LOG_LEVEL_WARNING,
             unlinked ? "NATS is away; play between nodes is paused" : "NATS is back");
    core_tell_pause(cluster->core, NULL,
                    unlinked ? "Play with people on other machines is paused. Clocks are stopped."
                             : NULL);
}

/* Whether this node lacks an engine that another node still has. */
static bool is_worse_off(const struct cluster *cluster) {
    for (size_t i = 0; i < cluster->node_count; i++) {
        const struct node *node = cluster->nodes[i];
        if (meeting_is_recent(cluster) ? cluster->unlinked && node->linked
                                       : node->up && node->saving)
            return true;
    }
    return false;
}

/* A stranded node hangs up on its clients, so that even a plain balancer takes them elsewhere. It
 * cannot say goodbye, which may be waiting for the store. */
static void watch_for_stranding(struct cluster *cluster) {
    uint64_t now_ms = cluster_now_ms(cluster);
    if (!is_worse_off(cluster)) cluster->well_ms = now_ms;
    bool stranded = now_ms - cluster->well_ms > cluster->lease_ms / 2;
    if (stranded && !cluster->stranded)
        log_line(LOG_LEVEL_WARNING, "only this node is cut off; sending its clients to the others");
    cluster->stranded = stranded;
    if (!stranded) return;
    struct fanout *fanout = core_fanout(cluster->core);
    for (struct session *session = NULL; (session = core_next_session(cluster->core, session));)
        fanout_hang_up(fanout, core_outlet(session));
    fanout_send_owed(fanout);
}

static void excuse_the_unreachable(struct cluster *cluster) {
    for (size_t i = 0; i < cluster->node_count; i++)
        if (!cluster->nodes[i]->up) core_excuse_absences(cluster->core);
}

static const char *find_trouble(const struct cluster *cluster) {
    if (cluster->unlinked) return "NATS is away";
    return meeting_is_recent(cluster) ? NULL : "PostgreSQL is away";
}

static void on_tick(uv_timer_t *timer) {
    struct cluster *cluster = timer->data;
    engine_core(cluster->engine);
    watch_bus(cluster);
    nodes_drop_silent(cluster);
    excuse_the_unreachable(cluster);
    watch_for_stranding(cluster);
    meeting_call(cluster);
    travellers_retry(cluster);
    censuses_expire(cluster);
    nodes_flush(cluster, true);
    engine_report_trouble(cluster->engine, find_trouble(cluster));
}

static bool before_flush(void *context) {
    visitors_settle(context);
    return false;
}

static bool after_flush(void *context) {
    struct cluster *cluster = context;
    nodes_flush(cluster, false);
    if (!cluster->stopping || !cluster->node_count || !core_settled(cluster->core))
        return cluster->visitors_due != NULL;
    /* The last goodbyes have gone out. The core needs one more pass to let the visitors go. */
    while (cluster->node_count) node_remove(cluster, 0);
    return true;
}

struct cluster *cluster_start(struct engine *engine, const struct cluster_settings *settings,
                              const struct noise_keypair *key) {
    struct cluster *cluster = allocate(sizeof *cluster);
    *cluster = (struct cluster){
        .engine = engine,
        .core = engine_core(engine),
        .lease_ms = settings->lease_ms,
        .neighbours = {cluster, find_lobby, travellers_locate, travellers_room, forward,
                       travellers_note, visitors_follow, visitors_unfollow, visitors_broadcast,
                       share_rating, visitors_overdue_ms},
        .hook = {before_flush, after_flush, cluster},
        .tick.data = cluster,
    };
    char world[NOISE_FINGERPRINT_SIZE];
    noise_fingerprint(key->public_key, world);
    cluster->bus = bus_open(engine_loop(engine), settings, world, nodes_receive, cluster);
    if (!cluster->bus) {
        free(cluster);
        return NULL;
    }
    core_set_neighbours(cluster->core, &cluster->neighbours);
    engine_add_hook(engine, &cluster->hook);
    uv_timer_init(engine_loop(engine), &cluster->tick);
    uv_timer_start(&cluster->tick, on_tick, 0, cluster_interval_ms(cluster, TICKS_PER_LEASE));
    return cluster;
}

void cluster_stop(struct cluster *cluster) {
    cluster->stopping = true;
    uv_close((uv_handle_t *)&cluster->tick, NULL);
    bus_stop_receiving(cluster->bus);
    censuses_expire(cluster);
    nodes_flush(cluster, true);
}

void cluster_free(struct cluster *cluster) {
    bus_close(cluster->bus);
    arena_free(&cluster->received);
    arena_free(&cluster->scratch);
    free(cluster);
}
