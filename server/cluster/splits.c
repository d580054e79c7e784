#include "splits.h"

#include "log.h"

/* A node that has died stops renewing, so it never looks alive and unheard for long enough. */
enum { ALIVE_PER_LEASE = 4, APART_PER_LEASE = 2 };

void splits_observe(struct node *node, const struct stored_node *stored) {
    struct cluster *cluster = node->cluster;
    uint64_t now_ms = cluster_now_ms(cluster);
    bool alive = stored->renewed_ago_ms <= lease_interval_ms(&cluster->lease, ALIVE_PER_LEASE);
    bool was_apart = node->apart;
    if (!node->unheard) node->unheard_since_ms = now_ms;
    node->unheard = alive && stored->connected && !cluster->disconnected && !node->up;
    node->apart = node->unheard && now_ms - node->unheard_since_ms >=
                                       lease_interval_ms(&cluster->lease, APART_PER_LEASE);
    if (node->apart && !was_apart)
        log_line(LOG_LEVEL_ERROR,
                 "node %u is running, but cannot be heard; check that the NATS servers are one "
                 "cluster, and that both nodes use one account and may use meadow.>",
                 node->id);
    if (was_apart && node->up) log_line(LOG_LEVEL_WARNING, "node %u can be heard again", node->id);
}

bool splits_hide_lobby(const struct cluster *cluster) {
    const struct node *lobby = node_find(cluster, cluster->lobby);
    return lobby && lobby->apart && !lobby->up;
}

/* One stray node must not take the rest out of service. A node that is joining is not ready until
 * it has heard the lobby. */
bool splits_isolate(const struct cluster *cluster) {
    size_t apart = 0;
    for (size_t i = 0; i < cluster->node_count; i++) {
        const struct node *node = cluster->nodes[i];
        if (node->id == cluster->lobby && node->unheard && !node->heard_ms) return true;
        apart += node->apart;
    }
    return splits_hide_lobby(cluster) || (apart && 2 * apart > cluster->node_count);
}
