#include "log.h"
#include "nodes.h"

#include <stdlib.h>

/* Small items swell many times over when decoded, and arena_decode has a bound. */
enum { FULL_PACKET_BYTES = 32 * 1024 };

struct node *node_find(const struct cluster *cluster, uint32_t id) {
    for (size_t i = 0; i < cluster->node_count; i++)
        if (cluster->nodes[i]->id == id) return cluster->nodes[i];
    return NULL;
}

void node_add(struct cluster *cluster, uint32_t id) {
    struct node *node = cluster->nodes[cluster->node_count++] = allocate(sizeof *node);
    node->cluster = cluster;
    node->id = id;
}

/* Nothing is resent. Clients who had anything there reconnect, which they already do without loss.
 */
static void start_generation(struct node *node, uint64_t generation) {
    if (node->up && !node->leaving && !node->cluster->stopping)
        log_line(LOG_LEVEL_WARNING, "lost touch with node %u", node->id);
    node->up = false;
    node->generation = generation;
    node->sent = node->received = 0;
    buffer_free(&node->items);
    travellers_lose(node);
    visitors_lose(node);
}

void node_remove(struct cluster *cluster, size_t index) {
    struct node *node = cluster->nodes[index];
    start_generation(node, 0);
    cluster->nodes[index] = cluster->nodes[--cluster->node_count];
    free(node);
}

Meadow__Item node_item(Meadow__Item__Kind kind, uint64_t stay) {
    Meadow__Item item = MEADOW__ITEM__INIT;
    item.kind = kind;
    item.stay = stay;
    return item;
}

/* Encoded messages concatenate, so a packet is its header followed by the items gathered for it. */
static void send_packet(struct node *node) {
    struct cluster *cluster = node->cluster;
    Meadow__Packet packet = MEADOW__PACKET__INIT;
    packet.from = cluster->self;
    packet.generation = node->generation;
    packet.sequence = node->sent;
    packet.saving = meeting_is_recent(cluster);
    packet.leaving = cluster->stopping;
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
}

static void (*const takers[])(struct node *node, const Meadow__Item *item) = {
    [MEADOW__ITEM__KIND__OPEN] = visitors_take,
    [MEADOW__ITEM__KIND__REQUEST] = visitors_take,
    [MEADOW__ITEM__KIND__SHOW_AGAIN] = visitors_take,
    [MEADOW__ITEM__KIND__CROWD] = visitors_take,
    [MEADOW__ITEM__KIND__LEAVE] = visitors_take,
    [MEADOW__ITEM__KIND__EVENT] = travellers_take,
    [MEADOW__ITEM__KIND__ASK_AGAIN] = travellers_take,
    [MEADOW__ITEM__KIND__FOLLOW] = travellers_take,
    [MEADOW__ITEM__KIND__UNFOLLOW] = travellers_take,
    [MEADOW__ITEM__KIND__CLOSED] = travellers_take,
    [MEADOW__ITEM__KIND__BROADCAST] = places_broadcast,
    [MEADOW__ITEM__KIND__RATED] = cluster_take_rating,
    [MEADOW__ITEM__KIND__WHO] = census_answer,
    [MEADOW__ITEM__KIND__WHO_PART] = census_take,
};

/* Skips the kinds that a newer node has added, and data that no frame to or from a client holds. */
static void take_items(struct node *node, const Meadow__Packet *packet) {
    for (size_t i = 0; i < packet->n_items; i++) {
        const Meadow__Item *item = packet->items[i];
        size_t kind = (size_t)item->kind;
        size_t most =
            item->kind == MEADOW__ITEM__KIND__REQUEST ? UINT16_MAX : CORE_MAX_ENVELOPE_BYTES;
        if (kind < COUNT_OF(takers) && takers[kind] && item->data.len <= most)
            takers[kind](node, item);
    }
    fanout_send_owed(core_fanout(node->cluster->core));
}

void nodes_receive(void *context, const uint8_t *bytes, size_t size) {
    struct cluster *cluster = context;
    engine_core(cluster->engine);
    arena_reset(&cluster->received);
    const Meadow__Packet *packet =
        arena_decode(&cluster->received, &meadow__packet__descriptor, bytes, size);
    struct node *node = packet ? node_find(cluster, packet->from) : NULL;
    if (!node || packet->generation < node->generation) return;
    if (packet->generation > node->generation) start_generation(node, packet->generation);
    if (packet->sequence != node->received) {
        start_generation(node, node->generation + 1);
        send_packet(node);
        return;
    }
    node->heard_ms = cluster_now_ms(cluster);
    node->saving = packet->saving;
    node->leaving = packet->leaving;
    node->received += packet->n_items > 0;
    if (!node->up) {
        node->up = true;
        send_packet(node);
    }
    take_items(node, packet);
}

void nodes_drop_silent(struct cluster *cluster) {
    for (size_t i = 0; i < cluster->node_count; i++) {
        struct node *node = cluster->nodes[i];
        if (node->up && cluster_now_ms(cluster) - node->heard_ms > cluster->lease_ms / 2)
            start_generation(node, node->generation + 1);
    }
}
