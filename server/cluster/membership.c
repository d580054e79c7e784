#include "membership.h"

#include "forwarding.h"
#include "handovers.h"
#include "log.h"
#include "remote_rooms.h"
#include "remote_sessions.h"
#include "remote_summons.h"
#include "splits.h"
#include "who.h"

#include <stdlib.h>

enum { WAKE_ROOMS_MS = 5000 };

static void lose(struct node *node) {
    forwarding_lose(node);
    remote_sessions_lose(node);
    if (node->id == node->cluster->lobby) core_note_alone(node->cluster->core, NULL, false);
}

void membership_remove(struct cluster *cluster, size_t index) {
    struct node *node = cluster->nodes[index];
    node_start_generation(node, 0);
    lose(node);
    cluster->nodes[index] = cluster->nodes[--cluster->node_count];
    free(node);
}

/* Late enough to ride out a stall, yet the clients concerned are back before its rooms are free. */
void membership_drop_silent(struct cluster *cluster) {
    uint64_t now_ms = cluster_now_ms(cluster), patience_ms = cluster->lease.length_ms * 3 / 4;
    if (now_ms - cluster->listening_since_ms <= patience_ms) return;
    for (size_t i = 0; i < cluster->node_count; i++) {
        struct node *node = cluster->nodes[i];
        if (!node->up || now_ms - node->heard_ms <= patience_ms) continue;
        node_start_generation(node, node->generation + 1);
        lose(node);
    }
}

/* Kinds that a newer node has added are skipped. */
static void take_item(struct node *node, const Meadow__Item *item) {
    struct bytes data = {item->data.data, item->data.len};
    /* No frame to or from a client holds more. */
    if (data.size >
        (item->kind == MEADOW__ITEM__KIND__REQUEST ? UINT16_MAX : CORE_MAX_ENVELOPE_BYTES))
        return;
    if (item->kind == MEADOW__ITEM__KIND__BROADCAST)
        remote_rooms_broadcast(node, item->room_id, data);
    else if (item->kind <= MEADOW__ITEM__KIND__LEAVE)
        remote_sessions_take(node, item);
    else if (item->kind <= MEADOW__ITEM__KIND__CLOSED)
        forwarding_take(node, item);
    else if (item->kind == MEADOW__ITEM__KIND__WHO)
        who_answer(node, item);
    else if (item->kind == MEADOW__ITEM__KIND__WHO_PART)
        who_take(node, item);
    else if (item->kind == MEADOW__ITEM__KIND__CHATTED)
        core_note_chat(node->cluster->core, (int64_t)item->stay);
    else if (item->kind == MEADOW__ITEM__KIND__HANDED_OVER ||
             item->kind == MEADOW__ITEM__KIND__ARRIVE)
        handovers_take(node, item);
    else if (text_check_name(item->name, strlen(item->name)))
        return;
    else if (item->kind == MEADOW__ITEM__KIND__SUMMONS || item->kind == MEADOW__ITEM__KIND__ALONE)
        remote_summons_take(node, item);
    else if (item->kind == MEADOW__ITEM__KIND__BUSY)
        core_note_busy(node->cluster->core, item->name);
    else if (item->kind == MEADOW__ITEM__KIND__RATED)
        core_set_rating(node->cluster->core, item->name, data, (uint16_t)item->number);
}

void membership_receive(void *context, const uint8_t *bytes, size_t size) {
    struct cluster *cluster = context;
    engine_core(cluster->engine);
    arena_reset(&cluster->received);
    const Meadow__Packet *packet =
        arena_decode(&cluster->received, &meadow__packet__descriptor, bytes, size);
    struct node *node = packet ? node_find(cluster, packet->from) : NULL;
    if (!node || packet->generation < node->generation) return;
    if (node_check_order(node, packet)) lose(node);
    if (!node_hear(node, packet)) return;
    for (size_t i = 0; i < packet->n_items; i++) take_item(node, packet->items[i]);
    fanout_send_owed(core_fanout(cluster->core));
}

static bool is_listed(const struct op_membership *membership, uint32_t id) {
    for (size_t i = 0; i < membership->count; i++)
        if (membership->nodes[i].id == id) return true;
    return false;
}

/* Returns whether any node has gone. Under a new id, this one is a stranger to them all. */
static bool update_nodes(struct cluster *cluster, const struct op_membership *membership) {
    bool renumbered = membership->self != cluster->self, lost = renumbered;
    for (size_t i = cluster->node_count; i-- > 0;) {
        if (!renumbered && is_listed(membership, cluster->nodes[i]->id)) continue;
        if (!renumbered) log_line(LOG_LEVEL_INFO, "node %u has gone", cluster->nodes[i]->id);
        membership_remove(cluster, i);
        lost = true;
    }
    if (renumbered) {
        log_line(cluster->self ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO, "%sthis is node %u",
                 cluster->self ? "the lease was lost, and the rooms with it; " : "",
                 membership->self);
        if (!is_listed(membership, membership->self))
            log_line(LOG_LEVEL_ERROR, "a cluster has at most %d nodes; stop this one",
                     BATCH_MAX_NODES);
        cluster->self = membership->self;
        bus_listen_as(cluster->bus, cluster->self);
    }
    for (const struct stored_node *stored = membership->nodes;
         stored < membership->nodes + membership->count; stored++) {
        if (stored->id == cluster->self) continue;
        struct node *node = node_find(cluster, stored->id);
        if (!node) {
            node = cluster->nodes[cluster->node_count++] = allocate(sizeof *node);
            *node = (struct node){.cluster = cluster, .id = stored->id};
        }
        node->connected = stored->connected;
        splits_observe(node, stored);
    }
    return lost;
}

static void conclude(struct core *core, struct op *op, void *context) {
    struct cluster *cluster = context;
    const struct op_membership *membership = &op->membership;
    uint64_t now_ms = cluster_now_ms(cluster);
    lease_end_renewal(&cluster->lease, now_ms);
    if (membership->rewinds != cluster->rewinds)
        log_line(
            LOG_LEVEL_ERROR,
            "PostgreSQL has lost recent commits, as a promoted asynchronous standby can; rooms "
            "are reloaded without them, and recent meadowctl commands may need giving again");
    cluster->rewinds = membership->rewinds;
    if (cluster->stopping) return;
    for (size_t i = 0; i < membership->command_count; i++)
        core_apply(core, membership->commands[i]);
    core_note_first_release(core, membership->first_release);
    bool rooms_are_free = update_nodes(cluster, membership);
    if (cluster->lobby != membership->nodes[0].id) {
        cluster->lobby = membership->nodes[0].id;
        cluster->lobby_lacks_someone = true;
        /* This node's own clients made their blocks at the last lobby. */
        if (cluster->lobby == cluster->self) core_reload_blocks(core);
    }
    /* Every node races for a lost node's running games. The lobby also looks now and then. */
    if (rooms_are_free ||
        (cluster->lobby == cluster->self && now_ms - cluster->woke_rooms_ms > WAKE_ROOMS_MS)) {
        cluster->woke_rooms_ms = now_ms;
        core_wake_rooms(core);
    }
    nodes_flush(cluster, true);
}

void membership_renew(struct cluster *cluster) {
    bool connected = !cluster->disconnected;
    if (lease_start_renewal(&cluster->lease, cluster_now_ms(cluster), connected,
                            core_batch(cluster->core)))
        core_ask_store(cluster->core, OP_MEMBERSHIP, conclude, cluster)->membership.connected =
            connected;
}
