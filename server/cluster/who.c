#include "who.h"

#include "cluster.h"

#include <stdlib.h>
#include <utlist.h>

enum { CHUNK_BYTES = 16 * 1024, MAX_PART_BYTES = 32 * 1024 * 1024, PATIENCE_MS = 2000 };

struct who_query {
    uint64_t id, started_ms;
    uint32_t max_rows;
    size_t columns;
    struct admin_caller caller;
    /* Encoded replies concatenate into one with all their cells. Each node's is kept apart until it
     * is whole. */
    struct buffer whole, parts[BATCH_MAX_NODES];
    uint32_t awaited[BATCH_MAX_NODES]; /* 0 once it has answered. */
    size_t awaited_count, outstanding;
    struct who_query *next;
};

static void keep(void *context, const Meadow__AdminReply *reply) {
    meadow__admin_reply__pack(reply,
                              buffer_extend(context, meadow__admin_reply__get_packed_size(reply)));
}

static void keep_own(void *context, const Meadow__AdminReply *reply) {
    struct who_query *query = context;
    query->columns = reply->n_columns;
    keep(&query->whole, reply);
}

/* A node of another version may have more columns at the end, or fewer. */
static bool keep_rows(struct who_query *query, const struct buffer *part) {
    Meadow__AdminReply *theirs = meadow__admin_reply__unpack(NULL, part->size, part->data);
    if (!theirs) return false;
    Meadow__AdminCell blank = MEADOW__ADMIN_CELL__INIT;
    blank.kind_case = MEADOW__ADMIN_CELL__KIND_TEXT;
    blank.text = "";
    size_t width = theirs->n_columns;
    Meadow__AdminReply rows = MEADOW__ADMIN_REPLY__INIT;
    rows.more = theirs->more;
    rows.n_cells = width ? theirs->n_cells / width * query->columns : 0;
    rows.cells = allocate(rows.n_cells * sizeof(Meadow__AdminCell *));
    for (size_t i = 0; i < rows.n_cells; i++) {
        size_t row = i / query->columns, column = i % query->columns;
        rows.cells[i] = column < width ? theirs->cells[row * width + column] : &blank;
    }
    keep(&query->whole, &rows);
    free(rows.cells);
    meadow__admin_reply__free_unpacked(theirs, NULL);
    return width > 0;
}

static void conclude(struct cluster *cluster, struct who_query *query) {
    LL_DELETE(cluster->who_queries, query);
    Meadow__AdminReply *reply =
        meadow__admin_reply__unpack(NULL, query->whole.size, query->whole.data);
    Meadow__AdminReply shown = MEADOW__ADMIN_REPLY__INIT;
    if (reply && !query->outstanding) {
        shown = *reply;
        size_t max_cells = query->max_rows * reply->n_columns;
        shown.more |= reply->n_cells > max_cells;
        if (reply->n_cells > max_cells) shown.n_cells = max_cells;
    } else {
        shown.error = "Not every node answered. Check that NATS and the nodes are up.";
    }
    query->caller.answer(query->caller.context, &shown);
    if (reply) meadow__admin_reply__free_unpacked(reply, NULL);
    buffer_free(&query->whole);
    for (size_t i = 0; i < query->awaited_count; i++) buffer_free(&query->parts[i]);
    free(query);
}

void cluster_list_sessions(struct cluster *cluster, const Meadow__AdminCommand *command,
                           struct admin_caller caller) {
    struct who_query *query = allocate(sizeof *query);
    query->id = ++cluster->last_id;
    query->started_ms = cluster_now_ms(cluster);
    query->max_rows = command->count ? command->count : ADMIN_DEFAULT_ROWS;
    query->caller = caller;
    LL_PREPEND(cluster->who_queries, query);
    core_admin(engine_core(cluster->engine), command, (struct admin_caller){keep_own, query});
    nodes_send_all(cluster, ITEM(WHO, .stay = query->id, .number = query->max_rows));
    for (; query->awaited_count < cluster->node_count; query->awaited_count++)
        query->awaited[query->awaited_count] = cluster->nodes[query->awaited_count]->id;
    query->outstanding = query->awaited_count;
    if (!query->outstanding) conclude(cluster, query);
}

void who_answer(struct node *node, const Meadow__Item *ask) {
    Meadow__AdminCommand command = MEADOW__ADMIN_COMMAND__INIT;
    command.action = MEADOW__ACTION__ACTION_WHO;
    command.count = ask->number;
    struct buffer cells = {0};
    core_admin(node->cluster->core, &command, (struct admin_caller){keep, &cells});
    for (size_t at = 0; at < cells.size; at += CHUNK_BYTES) {
        bool last = cells.size - at <= CHUNK_BYTES;
        node_send(node, ITEM(WHO_PART, .stay = ask->stay, .flag = last,
                             .data = {last ? cells.size - at : CHUNK_BYTES, cells.data + at}));
    }
    buffer_free(&cells);
}

void who_take(struct node *node, const Meadow__Item *part) {
    struct who_query *query;
    LL_SEARCH_SCALAR(node->cluster->who_queries, query, id, part->stay);
    for (size_t i = 0; query && i < query->awaited_count; i++) {
        if (query->awaited[i] != node->id || query->parts[i].size > MAX_PART_BYTES) continue;
        buffer_append(&query->parts[i], part->data.data, part->data.len);
        if (!part->flag) return;
        query->awaited[i] = 0;
        if (keep_rows(query, &query->parts[i]) && !--query->outstanding)
            conclude(node->cluster, query);
        return;
    }
}

void who_expire(struct cluster *cluster) {
    for (struct who_query *query = cluster->who_queries, *next; query; query = next) {
        next = query->next;
        if (cluster->stopping || cluster_now_ms(cluster) - query->started_ms > PATIENCE_MS)
            conclude(cluster, query);
    }
}
