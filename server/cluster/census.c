/* `meadowctl who` for the whole cluster: each node lists its own clients, and the lists are joined.
 */
#include "node.h"

#include <stdlib.h>
#include <utlist.h>

enum { CHUNK_BYTES = 16 * 1024, PATIENCE_MS = 2000 };

struct census {
    uint64_t id, started_ms;
    uint32_t max_rows;
    struct admin_caller caller;
    /* Encoded replies concatenate into one with all their cells. Each node's is kept apart until it
     * is whole. */
    struct buffer whole, parts[BATCH_MAX_NODES];
    uint32_t awaited[BATCH_MAX_NODES];
    size_t awaited_count, outstanding;
    struct census *next;
};

static void keep(void *context, const Meadow__AdminReply *reply) {
    meadow__admin_reply__pack(reply,
                              buffer_extend(context, meadow__admin_reply__get_packed_size(reply)));
}

static void keep_cells(void *context, const Meadow__AdminReply *reply) {
    Meadow__AdminReply cells = *reply;
    cells.n_columns = 0;
    cells.effect = NULL;
    keep(context, &cells);
}

static void conclude(struct cluster *cluster, struct census *census) {
    LL_DELETE(cluster->censuses, census);
    Meadow__AdminReply *reply =
        meadow__admin_reply__unpack(NULL, census->whole.size, census->whole.data);
    Meadow__AdminReply shown = MEADOW__ADMIN_REPLY__INIT;
    if (reply && !census->outstanding) {
        shown = *reply;
        size_t max_cells = census->max_rows * reply->n_columns;
        shown.more |= reply->n_cells > max_cells;
        if (reply->n_cells > max_cells) shown.n_cells = max_cells;
    } else {
        shown.error = "Not every node answered. Check that NATS and the nodes are up.";
    }
    census->caller.answer(census->caller.context, &shown);
    if (reply) meadow__admin_reply__free_unpacked(reply, NULL);
    buffer_free(&census->whole);
    for (size_t i = 0; i < census->awaited_count; i++) buffer_free(&census->parts[i]);
    free(census);
}

void cluster_list_sessions(struct cluster *cluster, const Meadow__AdminCommand *command,
                           struct admin_caller caller) {
    struct census *census = allocate(sizeof *census);
    census->id = ++cluster->last_stay;
    census->started_ms = cluster_now_ms(cluster);
    census->max_rows = command->count ? command->count : ADMIN_DEFAULT_ROWS;
    census->caller = caller;
    LL_PREPEND(cluster->censuses, census);
    core_admin(engine_core(cluster->engine), command, (struct admin_caller){keep, &census->whole});
    Meadow__Item ask = node_item(MEADOW__ITEM__KIND__WHO, census->id);
    ask.number = census->max_rows;
    nodes_send_all(cluster, &ask);
    for (; census->awaited_count < cluster->node_count; census->awaited_count++)
        census->awaited[census->awaited_count] = cluster->nodes[census->awaited_count]->id;
    census->outstanding = census->awaited_count;
    if (!census->outstanding) conclude(cluster, census);
}

void census_answer(struct node *node, const Meadow__Item *ask) {
    Meadow__AdminCommand command = MEADOW__ADMIN_COMMAND__INIT;
    command.action = MEADOW__ACTION__ACTION_WHO;
    command.count = ask->number;
    struct buffer cells = {0};
    core_admin(node->cluster->core, &command, (struct admin_caller){keep_cells, &cells});
    Meadow__Item part = node_item(MEADOW__ITEM__KIND__WHO_PART, ask->stay);
    for (size_t at = 0; !part.flag; at += CHUNK_BYTES) {
        part.flag = cells.size - at <= CHUNK_BYTES;
        if (cells.size)
            part.data =
                (ProtobufCBinaryData){part.flag ? cells.size - at : CHUNK_BYTES, cells.data + at};
        node_send(node, &part);
    }
    buffer_free(&cells);
}

void census_take(struct node *node, const Meadow__Item *part) {
    struct census *census;
    LL_SEARCH_SCALAR(node->cluster->censuses, census, id, part->stay);
    for (size_t i = 0; census && i < census->awaited_count; i++) {
        if (census->awaited[i] != node->id) continue;
        buffer_append(&census->parts[i], part->data.data, part->data.len);
        if (!part->flag) return;
        buffer_append(&census->whole, census->parts[i].data, census->parts[i].size);
        if (!--census->outstanding) conclude(node->cluster, census);
        return;
    }
}

void censuses_expire(struct cluster *cluster) {
    for (struct census *census = cluster->censuses, *next; census; census = next) {
        next = census->next;
        if (cluster->stopping || cluster_now_ms(cluster) - census->started_ms > PATIENCE_MS)
            conclude(cluster, census);
    }
}
