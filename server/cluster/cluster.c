#include "cluster.h"

#include "forwarding.h"
#include "handovers.h"
#include "log.h"
#include "membership.h"
#include "remote_sessions.h"
#include "remote_summons.h"
#include "splits.h"
#include "who.h"

#include <stdlib.h>

enum { TICKS_PER_LEASE = 16, STALLED_TICKS = 4, UNKNOWN_NODE = INT32_MAX };

static uint32_t find_lobby(void *context) {
    const struct cluster *cluster = context;
    if (!cluster->self) return UNKNOWN_NODE;
    if (splits_hide_lobby(cluster)) return LOBBY_OUT_OF_REACH;
    return cluster->lobby == cluster->self ? 0 : cluster->lobby;
}

static void forward(void *context, struct session *session, uint32_t node, struct bytes request) {
    if (core_describe(session).kind == SESSION_REMOTE)
        remote_session_send_back(session);
    else
        forwarding_send(context, session, node, request);
}

static void share_rating(void *context, const char *name, const char *game, uint16_t rating) {
    nodes_send_all(context, ITEM(RATED, .name = (char *)name,
                                 .data = {strlen(game), (uint8_t *)game}, .number = rating));
}

static void share_busy(void *context, const char *name) {
    nodes_send_all(context, ITEM(BUSY, .name = (char *)name));
}

static void share_chat(void *context, int64_t account) {
    nodes_send_all(context, ITEM(CHATTED, .stay = (uint64_t)account));
}

static bool is_saving(const struct cluster *cluster) {
    return lease_is_fresh(&cluster->lease, cluster_now_ms(cluster));
}

static void watch_bus(struct cluster *cluster) {
    bool disconnected = !bus_is_connected(cluster->bus);
    if (disconnected == cluster->disconnected) return;
    cluster->disconnected = disconnected;
    log_line(LOG_LEVEL_WARNING,
             disconnected ? "NATS is away; play between nodes is paused" : "NATS is back");
    core_tell_pause(
        cluster->core, NULL,
        disconnected ? "Play with people on other machines is paused. Clocks are stopped." : NULL);
}

/* Whether this node lacks an engine that another node still has. */
static bool is_worse_off(const struct cluster *cluster) {
    for (size_t i = 0; i < cluster->node_count; i++) {
        const struct node *node = cluster->nodes[i];
        if (is_saving(cluster) ? cluster->disconnected && node->connected
                               : node->up && node->saving)
            return true;
    }
    return false;
}

/* A stranded node hangs up on its clients, so that even a plain balancer takes them elsewhere. It
 * cannot say goodbye, which may be waiting for the store. */
static void watch_for_stranding(struct cluster *cluster) {
    bool was_stranded = cluster->lease.stranded;
    bool worse_off = is_worse_off(cluster);
    engine_report_worse_off(cluster->engine, worse_off);
    lease_note_health(&cluster->lease, cluster_now_ms(cluster), worse_off);
    if (!cluster->lease.stranded) return;
    if (!was_stranded)
        log_line(LOG_LEVEL_WARNING, "only this node is cut off; sending its clients to the others");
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
    if (cluster->disconnected) return "NATS is away";
    if (!is_saving(cluster)) return "PostgreSQL is away";
    return splits_isolate(cluster) ? "other nodes cannot be reached through NATS" : NULL;
}

/* What others said while this node was not running has yet to be read, or was never sent because
 * they were stalled with it. */
static void excuse_own_stall(struct cluster *cluster) {
    uint64_t now_ms = cluster_now_ms(cluster), tick_ms = uv_timer_get_repeat(&cluster->tick);
    bool stalled = now_ms - cluster->ticked_ms > STALLED_TICKS * tick_ms;
    cluster->ticked_ms = now_ms;
    if (stalled) cluster->lease.well_ms = cluster->listening_since_ms = now_ms;
}

static void on_tick(uv_timer_t *timer) {
    struct cluster *cluster = timer->data;
    engine_core(cluster->engine);
    excuse_own_stall(cluster);
    watch_bus(cluster);
    membership_drop_silent(cluster);
    excuse_the_unreachable(cluster);
    watch_for_stranding(cluster);
    membership_renew(cluster);
    forwarding_retry(cluster);
    who_expire(cluster);
    nodes_flush(cluster, true);
    engine_report_trouble(cluster->engine, find_trouble(cluster));
}

static bool before_flush(void *context) {
    remote_sessions_settle(context);
    return false;
}

static bool after_flush(void *context) {
    struct cluster *cluster = context;
    nodes_flush(cluster, false);
    if (!cluster->stopping || !cluster->node_count || !core_settled(cluster->core))
        return cluster->unsettled != NULL;
    /* The last goodbyes have gone out. The core needs one more pass to end remote sessions. */
    while (cluster->node_count) membership_remove(cluster, 0);
    return true;
}

struct cluster *cluster_start(struct engine *engine, const struct cluster_settings *settings,
                              const struct noise_keypair *key) {
    struct cluster *cluster = allocate(sizeof *cluster);
    *cluster = (struct cluster){
        .engine = engine,
        .core = engine_core(engine),
        .lease.length_ms = settings->lease_ms,
        .neighbours = {cluster, find_lobby, forwarding_locate, forwarding_room, forward,
                       forwarding_note, remote_sessions_follow, remote_sessions_unfollow,
                       remote_sessions_broadcast, share_rating, share_busy, share_chat,
                       remote_sessions_overdue_ms, remote_summons_send, handovers_find_home,
                       handovers_send},
        .hook = {before_flush, after_flush, cluster},
        .tick.data = cluster,
    };
    char world[NOISE_FINGERPRINT_SIZE];
    noise_fingerprint(key->public_key, world);
    cluster->bus = bus_open(engine_loop(engine), settings, world, membership_receive, cluster);
    if (!cluster->bus) {
        free(cluster);
        return NULL;
    }
    core_set_neighbours(cluster->core, &cluster->neighbours);
    engine_add_hook(engine, &cluster->hook);
    uv_timer_init(engine_loop(engine), &cluster->tick);
    uv_timer_start(&cluster->tick, on_tick, 0, lease_interval_ms(&cluster->lease, TICKS_PER_LEASE));
    return cluster;
}

void cluster_stop(struct cluster *cluster) {
    cluster->stopping = true;
    uv_close((uv_handle_t *)&cluster->tick, NULL);
    bus_stop_receiving(cluster->bus);
    who_expire(cluster);
    nodes_flush(cluster, true);
}

void cluster_free(struct cluster *cluster) {
    bus_close(cluster->bus);
    arena_free(&cluster->received);
    arena_free(&cluster->scratch);
    free(cluster);
}
