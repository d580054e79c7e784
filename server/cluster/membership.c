#include "log.h"
#include "nodes.h"

enum { MEETINGS_PER_LEASE = 12, WAKE_ROOMS_MS = 5000 };

bool meeting_is_recent(const struct cluster *cluster) {
    return cluster->self && cluster_now_ms(cluster) - cluster->met_ms < cluster->lease_ms / 2;
}

static bool is_listed(const struct op_meeting *meeting, uint32_t id) {
    for (size_t i = 0; i < meeting->count; i++)
        if (meeting->nodes[i].id == id) return true;
    return false;
}

/* Returns whether any node has gone. Under a new id, this one is a stranger to them all. */
static bool update_nodes(struct cluster *cluster, const struct op_meeting *meeting) {
    bool renumbered = meeting->self != cluster->self, lost = renumbered;
    for (size_t i = cluster->node_count; i-- > 0;) {
        if (!renumbered && is_listed(meeting, cluster->nodes[i]->id)) continue;
        if (!renumbered) log_line(LOG_LEVEL_INFO, "node %u has gone", cluster->nodes[i]->id);
        node_remove(cluster, i);
        lost = true;
    }
    if (renumbered) {
        log_line(cluster->self ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO, "%sthis is node %u",
                 cluster->self ? "the lease was lost, and the rooms with it; " : "", meeting->self);
        if (!is_listed(meeting, meeting->self))
            log_line(LOG_LEVEL_ERROR, "a cluster has at most %d nodes; stop this one",
                     BATCH_MAX_NODES);
        cluster->self = meeting->self;
        bus_listen_as(cluster->bus, cluster->self);
    }
    for (const struct stored_node *stored = meeting->nodes;
         stored < meeting->nodes + meeting->count; stored++) {
        if (stored->id == cluster->self) continue;
        if (!node_find(cluster, stored->id)) node_add(cluster, stored->id);
        node_find(cluster, stored->id)->linked = stored->linked;
    }
    return lost;
}

static void conclude(struct core *core, struct op *op, void *context) {
    struct cluster *cluster = context;
    const struct op_meeting *meeting = &op->meeting;
    cluster->meeting = false;
    cluster->met_ms = cluster_now_ms(cluster);
    if (cluster->stopping) return;
    for (size_t i = 0; i < meeting->order_count; i++) core_apply(core, meeting->orders[i]);
    bool rooms_are_free = update_nodes(cluster, meeting);
    if (cluster->lobby != meeting->nodes[0].id) {
        cluster->lobby = meeting->nodes[0].id;
        cluster->lobby_lacks_someone = true;
        /* This node's own clients made their blocks at the last lobby. */
        if (cluster->lobby == cluster->self) core_reload_blocks(core);
    }
    /* Every node races for a lost node's running games. The lobby also looks now and then. */
    if (rooms_are_free || (cluster->lobby == cluster->self &&
                           cluster->met_ms - cluster->woke_rooms_ms > WAKE_ROOMS_MS)) {
        cluster->woke_rooms_ms = cluster->met_ms;
        core_wake_rooms(core);
    }
    nodes_flush(cluster, true);
}

void meeting_call(struct cluster *cluster) {
    uint64_t interval_ms = cluster_interval_ms(cluster, MEETINGS_PER_LEASE);
    if (cluster->meeting ||
        (cluster->self && cluster_now_ms(cluster) - cluster->met_ms < interval_ms))
        return;
    cluster->meeting = true;
    struct batch *batch = core_batch(cluster->core);
    struct op *op = core_ask_store(cluster->core, OP_MEET, conclude, cluster);
    op->meeting.linked = !cluster->unlinked;
    /* Cut off from the others, it would keep its rooms from everyone. */
    bool useless = cluster->stranded && cluster->unlinked;
    batch->resigns = useless && !cluster->resigned;
    cluster->resigned = useless;
}
