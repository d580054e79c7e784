/* `meadowctl who` for the whole cluster: each node lists its own clients, and the lists are joined.
 */
#include "nodes.h"

#include <stdlib.h>
#include <utlist.h>

enum { CHUNK_BYTES = 16 * 1024, MAX_PART_BYTES = 32 * 1024 * 1024, PATIENCE_MS = 2000 };

struct census {
    uint64_t id, started_ms;
    uint32_t max_rows;
    size_t columns;
    struct admin_caller caller;
    /* Encoded replies concatenate into one with all their cells. Each node's is kept apart until it
     * is whole. */
    struct buffer whole, parts[BATCH_MAX_NODES];
    uint32_t awaited[BATCH_MAX_NODES]; /* 0 once it has answered. */
    size_t awaited_count, outstanding;
    struct census *next;
};

static void keep(void *context, const Meadow__AdminReply *reply) {
    meadow__admin_reply__pack(reply,
                              buffer_extend(context, meadow__admin_reply__get_packed_size(reply)));
}

static void keep_own(void *context, const Meadow__AdminReply *reply) {
    struct census *census = context;
    census->columns = reply->n_columns;
    keep(&census->whole, reply);
}

/* A node of another version may have more columns at the end, or fewer. */
static bool keep_rows(struct census *census, const struct buffer *part) {
    Meadow__AdminReply *theirs = meadow__admin_reply__unpack(NULL, part->size, part->data);
    if (!theirs) return false;
    Meadow__AdminCell blank = MEADOW__ADMIN_CELL__INIT;
    blank.kind_case = MEADOW__ADMIN_CELL__KIND_TEXT;
    blank.text = "";
    size_t width = theirs->n_columns;
    Meadow__AdminReply rows = MEADOW__ADMIN_REPLY__INIT;
    rows.more = theirs->more;
    rows.n_cells = width ? theirs->n_cells / width * census->columns : 0;
    rows.cells = allocate(rows.n_cells * sizeof(Meadow__AdminCell *));
    for (size_t i = 0; i < rows.n_cells; i++) {
        size_t row = i / census->columns, column = i % census->columns;
        rows.cells[i] = column < width ? theirs->cells[row * width + column] : &blank;
    }
    keep(&census->whole, &rows);
    free(rows.cells);
    meadow__admin_reply__free_unpacked(theirs, NULL);
    return width > 0;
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
    core_admin(engine_core(cluster->engine), command, (struct admin_caller){keep_own, census});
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
    core_admin(node->cluster->core, &command, (struct admin_caller){keep, &cells});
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
        if (census->awaited[i] != node->id || census->parts[i].size > MAX_PART_BYTES) continue;
        buffer_append(&census->parts[i], part->data.data, part->data.len);
        if (!part->flag) return;
        census->awaited[i] = 0;
        if (keep_rows(census, &census->parts[i]) && !--census->outstanding)
            conclude(node->cluster, census);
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
