/* Leases. A room belongs to the node that its row names, for as long as that node has a row here.
 * Every batch starts by renewing the row, and removing it folds the node's journal in the same
 * transaction, so a write either is recovered or never commits. */
#include "tables.h"

#include <string.h>

#define NOW_MS "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

/* An order holds a name, which may be one that was erased, so it is not kept for long. */
enum { ORDER_KEPT_S = 3600, MAX_ORDERS_PER_MEETING = 256 };
/* How long a node can be cut off and still learn what became of its last commit. */
enum { DEPARTURE_KEPT_S = 30 * 86400 };

bool table_share_key(struct sql *sql, uint8_t secret[BATCH_KEY_BYTES]) {
    sql_run(sql, "LOCK TABLE identity");
    sql_run(sql, "SELECT secret FROM identity");
    if (!sql_row(sql)) {
        SQL_RUN(sql, "INSERT INTO identity (secret) VALUES (?1)",
                sql_blob(secret, BATCH_KEY_BYTES));
        return true;
    }
    if (sql_get_blob(sql, 0).size == BATCH_KEY_BYTES)
        memcpy(secret, sql_get_blob(sql, 0).data, BATCH_KEY_BYTES);
    else
        sql_fail(sql, STORE_FATAL, "the server's key in it is damaged");
    return false;
}

/* The counter's row lock makes orders commit in the order of their numbers. */
void table_post_order(struct work *work, const Meadow__AdminCommand *command) {
    struct bytes encoded = arena_encode(work->arena, &command->base);
    SQL_RUN(
        work->sql,
        "WITH next AS (UPDATE server SET orders = orders + 1 RETURNING orders)"
        " INSERT INTO orders (number, node, given_s, command) SELECT orders, ?1, ?2, ?3 FROM next",
        sql_int(work->lease->node), sql_int(work->batch->unix_s),
        sql_blob(encoded.data, encoded.size));
}

static void read_orders(struct work *work, struct op_meeting *meeting) {
    struct sql *sql = work->sql;
    struct lease *lease = work->lease;
    meeting->orders = arena_take(work->arena, MAX_ORDERS_PER_MEETING * sizeof *meeting->orders);
    SQL_RUN(sql,
            "DELETE FROM orders WHERE number IN"
            " (SELECT number FROM orders WHERE given_s < ?1 FOR UPDATE SKIP LOCKED)",
            sql_int(work->batch->unix_s - ORDER_KEPT_S));
    SQL_RUN(sql,
            "SELECT number, node, command FROM orders WHERE number > ?1 ORDER BY number LIMIT ?2",
            sql_int(lease->orders_seen), sql_int(MAX_ORDERS_PER_MEETING));
    for (lease->orders_read = lease->orders_seen; sql_row(sql);) {
        lease->orders_read = sql_get_int(sql, 0);
        struct bytes stored = sql_get_blob(sql, 2);
        Meadow__AdminCommand *order =
            arena_decode(work->arena, &meadow__admin_command__descriptor, stored.data, stored.size);
        if (order && sql_get_int(sql, 1) != lease->node)
            meeting->orders[meeting->order_count++] = order;
    }
}

void table_add_node(struct sql *sql, const struct lease *lease, uint32_t node) {
    SQL_RUN(sql,
            "INSERT INTO nodes (id, linked, batches, renewed_ms, expires_ms, steady_since_ms)"
            " SELECT ?1, ?2, 0, ms, ms + ?3, ms FROM (SELECT " NOW_MS " AS ms) AS clock",
            sql_int(node), sql_int(lease->linked), sql_int(lease->length_ms));
}

bool table_renew_lease(struct sql *sql, struct lease *lease) {
    SQL_RUN(sql,
            "UPDATE nodes SET batches = batches + 1, linked = ?2, renewed_ms = ms,"
            " expires_ms = ms + ?3, steady_since_ms ="
            " CASE WHEN ms - renewed_ms > ?3 / 2 THEN ms ELSE steady_since_ms END"
            " FROM (SELECT " NOW_MS " AS ms) AS clock WHERE id = ?1 RETURNING batches",
            sql_int(lease->node), sql_int(lease->linked), sql_int(lease->length_ms));
    if (!sql_row(sql)) return false;
    lease->batches = sql_get_int(sql, 0);
    return true;
}

/* The lock waits out the old connection's transaction, or the node's removal, should either still
 * be open. */
bool table_holds_last_batch(struct sql *sql, const struct lease *lease) {
    SQL_RUN(sql, "SELECT batches FROM nodes WHERE id = ?1 FOR UPDATE", sql_int(lease->node));
    if (sql_row(sql)) return sql_get_int(sql, 0) == lease->batches;
    SQL_RUN(sql, "SELECT batches FROM departed_nodes WHERE id = ?1", sql_int(lease->node));
    if (sql_row(sql)) return sql_get_int(sql, 0) == lease->batches;
    if (sql->status == STORE_OK)
        sql_fail(sql, STORE_FATAL, "the database has no record of node %u, or of its last commit",
                 lease->node);
    return false;
}

void table_remove_node(struct sql *sql, uint32_t node) {
    SQL_RUN(sql,
            "DELETE FROM departed_nodes WHERE id IN (SELECT id FROM departed_nodes"
            " WHERE departed_ms < " NOW_MS " - ?1 * 1000 FOR UPDATE SKIP LOCKED)",
            sql_int(DEPARTURE_KEPT_S));
    SQL_RUN(sql,
            "WITH gone AS (DELETE FROM nodes WHERE id = ?1 RETURNING id, batches)"
            " INSERT INTO departed_nodes (id, batches, departed_ms)"
            " SELECT id, batches, " NOW_MS " FROM gone",
            sql_int(node));
    if (sql_changes(sql)) table_fold_journal(sql, node);
}

/* When the database itself has been away, every lease has run out and no node is at fault. So a
 * node judges others only once it has been renewing steadily, which gives them time to do the same.
 */
static uint32_t find_expired(struct work *work) {
    SQL_RUN(work->sql,
            "SELECT id FROM nodes WHERE id <> ?1 AND expires_ms < " NOW_MS
            " AND (SELECT renewed_ms - steady_since_ms FROM nodes WHERE id = ?1) >= ?2"
            " LIMIT 1 FOR UPDATE SKIP LOCKED",
            sql_int(work->lease->node), sql_int(work->lease->length_ms / 2));
    return (uint32_t)sql_next_int(work->sql);
}

/* A node that froze halfway through sending a transaction is not idle, so no time-out frees its
 * row. One that is still starting statements is only slow, and would be as slow the next time. */
static void disconnect_frozen(struct work *work) {
    SQL_RUN(work->sql,
            "SELECT pg_terminate_backend(pid) FROM nodes JOIN pg_stat_activity"
            " ON backend_xid = nodes.xmax AND pid <> pg_backend_pid() AND usename = current_user"
            " WHERE expires_ms < " NOW_MS " AND query_start < now() - ?1 * interval '1 ms'",
            sql_int(work->lease->length_ms));
}

void table_meet(struct work *work, struct op *op) {
    struct op_meeting *meeting = &op->meeting;
    struct sql *sql = work->sql;
    work->lease->linked = meeting->linked;
    disconnect_frozen(work);
    for (uint32_t node; (node = find_expired(work));) table_remove_node(sql, node);
    read_orders(work, meeting);
    meeting->self = work->lease->node;
    meeting->nodes = arena_take(work->arena, BATCH_MAX_NODES * sizeof *meeting->nodes);
    sql_run(sql, "SELECT id, linked FROM nodes ORDER BY id");
    while (meeting->count < BATCH_MAX_NODES && sql_row(sql))
        meeting->nodes[meeting->count++] =
            (struct stored_node){(uint32_t)sql_get_int(sql, 0), sql_get_int(sql, 1) != 0};
}
