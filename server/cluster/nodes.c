#include "nodes.h"

#include "log.h"

/* Small items swell many times over when decoded, and arena_decode has a bound. */
enum { FULL_PACKET_BYTES = 32 * 1024 };
_Static_assert(FULL_PACKET_BYTES + UINT16_MAX + 1024 <= BUS_MAX_PACKET_BYTES,
               "a packet that is nearly full has space for a client's largest frame");

struct node *node_find(const struct cluster *cluster, uint32_t id) {
    for (size_t i = 0; i < cluster->node_count; i++)
        if (cluster->nodes[i]->id == id) return cluster->nodes[i];
    return NULL;
}

/* Nothing is resent. Clients who had anything there reconnect, which they already do without loss.
 */
void node_start_generation(struct node *node, uint64_t generation) {
    if (node->up && !node->leaving && !node->cluster->stopping)
        log_line(LOG_LEVEL_WARNING, "lost touch with node %u", node->id);
    node->up = false;
    node->generation = generation;
    node->sent = node->received = 0;
    buffer_free(&node->items);
}

/* Encoded messages concatenate, so a packet is its header followed by the items gathered for it. */
static void send_packet(struct node *node) {
    struct cluster *cluster = node->cluster;
    Meadow__Packet packet = MEADOW__PACKET__INIT;
    packet.from = cluster->self;
    packet.generation = node->generation;
    packet.sequence = node->sent;
    packet.saving = lease_is_fresh(&cluster->lease, cluster_now_ms(cluster));
    packet.leaving = cluster->stopping;
    packet.takes_handovers = true;
    uint8_t header[64];
    bus_send(cluster->bus, node->id, (struct bytes){header, meadow__packet__pack(&packet, header)},
             (struct bytes){node->items.data, node->items.size});
    node->sent += node->items.size > 0;
    node->items.size = 0;
}

void node_send(struct node *node, const Meadow__Item *item) {
    if (!node->up) return;
    Meadow__Packet packet = MEADOW__PACKET__INIT;
    packet.n_items = 1;
    packet.items = (Meadow__Item **)&item;
    meadow__packet__pack(&packet,
                         buffer_extend(&node->items, meadow__packet__get_packed_size(&packet)));
    if (node->items.size >= FULL_PACKET_BYTES) send_packet(node);
}

void nodes_send_all(struct cluster *cluster, const Meadow__Item *item) {
    for (size_t i = 0; i < cluster->node_count; i++) node_send(cluster->nodes[i], item);
}

void nodes_flush(struct cluster *cluster, bool heartbeat) {
    for (size_t i = 0; i < cluster->node_count; i++)
        if (heartbeat || cluster->nodes[i]->items.size) send_packet(cluster->nodes[i]);
    bus_flush(cluster->bus);
}

bool node_check_order(struct node *node, const Meadow__Packet *packet) {
    bool newer = packet->generation > node->generation;
    bool gap = packet->sequence != (newer ? 0 : node->received);
    if (newer || gap) node_start_generation(node, packet->generation + gap);
    return newer || gap;
}

bool node_hear(struct node *node, const Meadow__Packet *packet) {
    bool was_up = node->up;
    node->up = packet->generation == node->generation;
    if (node->up) {
        node->heard_ms = cluster_now_ms(node->cluster);
        node->saving = packet->saving;
        node->leaving = packet->leaving;
        node->takes_handovers = packet->takes_handovers;
        node->received += packet->n_items > 0;
    }
    /* The sender learns at once of a new generation, or that it has been heard. */
    if (!was_up) send_packet(node);
    return node->up;
}
