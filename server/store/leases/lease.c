#include "lease.h"

#include "cluster_tables.h"
#include "journal_table.h"
#include "lease_keeper.h"

#define NOW_MS "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

/* How long a node can be cut off and still learn what became of its last commit. */
enum { DEPARTURE_KEPT_S = 30 * 86400 };

/* A promoted standby may not know of the last boots and accounts, whose numbers are still in use.
 * It starts a new timeline, so timelines take turns at blocks of boots, and a new block skips some
 * accounts. */
static uint32_t keep_to_timeline(struct sql *sql, uint32_t boot) {
    enum { BLOCK = 1024, TURNS = 8, SKIPPED_ACCOUNTS = 1 << 20 };
    sql_run(sql, "SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint");
    uint32_t blocks_ahead = ((uint32_t)sql_next_int(sql) - 1 - boot / BLOCK) % TURNS;
    if (!blocks_ahead) return boot;
    boot = (boot / BLOCK + blocks_ahead) * BLOCK;
    SQL_RUN(sql, "UPDATE server SET boots = ?1", sql_int(boot));
    SQL_RUN(sql,
            "SELECT setval(ids, nextval(ids) + ?1) FROM pg_get_serial_sequence('accounts', 'id') "
            "AS ids",
            sql_int(SKIPPED_ACCOUNTS));
    return boot;
}

static void add_node(struct lease *lease, struct sql *sql, uint32_t node) {
    SQL_RUN(sql,
            "INSERT INTO nodes (id, linked, batches, renewed_ms, expires_ms, steady_since_ms,"
            " version) SELECT ?1, ?2, random() * 2 ^ 62, ms, ms + ?3, ms, ?4"
            " FROM (SELECT " NOW_MS " AS ms) AS clock RETURNING batches",
            sql_int(node), sql_int(lease->connected), sql_int(lease->length_ms),
            sql_int(schema_current.version));
    lease->first_batch = lease->last_committed = sql_next_int(sql);
}

/* This commit also syncs whatever a killed server had written and not synced, before it is shown.
 */
enum store_status lease_begin_run(struct lease *lease, struct sql *sql, uint32_t *boot) {
    sql_begin(sql);
    sql_run(sql, "UPDATE server SET boots = boots + 1 RETURNING boots, orders");
    if (sql_row(sql)) {
        *boot = (uint32_t)sql_get_int(sql, 0);
        int64_t commands = sql_get_int(sql, 1);
        if (!lease->lost || commands < lease->commands_seen)
            lease->commands_seen = lease->commands_read = commands;
    } else if (sql->status == STORE_OK) {
        sql_fail(sql, STORE_FATAL, "the server table is empty");
    }
    table_fold_journal(sql, 0);
    if (lease->length_ms) add_node(lease, sql, *boot = keep_to_timeline(sql, *boot));
    if (sql_end(sql) == STORE_OK && lease->length_ms) lease->node = *boot;
    return sql->status;
}

#define RENEW                                                                                      \
    "UPDATE nodes SET batches = batches + 1, linked = ?2, renewed_ms = ms,"                        \
    " expires_ms = ms + ?3, steady_since_ms ="                                                     \
    " CASE WHEN ms - renewed_ms > ?4 THEN ms ELSE steady_since_ms END"                             \
    " FROM (SELECT " NOW_MS " AS ms) AS clock WHERE id = ?1 AND batches = ?5 RETURNING batches"
#define RENEW_VALUES(lease)                                                                        \
    sql_int((lease)->node), sql_int((lease)->connected), sql_int((lease)->length_ms),              \
        sql_int(lease_patience_ms((lease)->length_ms)), sql_int((lease)->last_committed)

static bool renew(struct lease *lease, struct sql *sql) {
    SQL_RUN(sql, RENEW, RENEW_VALUES(lease));
    if (!sql_row(sql)) return false;
    lease->batches = sql_get_int(sql, 0);
    return true;
}

bool lease_can_append(const struct lease *lease, const struct batch *batch) {
    return lease->node && !lease->lost && !batch->first && !batch->journal_unused &&
           !batch->resigns;
}

bool lease_append(struct lease *lease, struct sql *sql, const struct batch *batch) {
    lease->batches = lease->last_committed + 1;
    sql_begin_single(sql);
    SQL_RUN(sql,
            "WITH renewed AS (" RENEW ") INSERT INTO journal (position, entries)"
            " SELECT ?6, ?7 FROM renewed",
            RENEW_VALUES(lease), journal_position(lease->node, batch->journal_end),
            sql_blob(batch->journal.data, batch->journal.size));
    bool appended = sql_changes(sql) == 1;
    /* An earlier try, whose connection was given up, may have got there first after all. */
    return sql_end(sql) == STORE_OK && (appended || lease_find_last_batch(lease, sql));
}

static void remove_node(struct sql *sql, uint32_t node) {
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

/* The database's count of a node's commits, or -1 if it has none. The lock waits out the old
 * connection's transaction, or the node's removal, should either still be open. */
static int64_t count_commits(struct sql *sql, uint32_t node) {
    SQL_RUN(sql, "SELECT batches FROM nodes WHERE id = ?1 FOR UPDATE", sql_int(node));
    if (sql_row(sql)) return sql_get_int(sql, 0);
    SQL_RUN(sql, "SELECT batches FROM departed_nodes WHERE id = ?1", sql_int(node));
    return sql_row(sql) ? sql_get_int(sql, 0) : -1;
}

/* Ends the transaction of a renewal that failed. */
static enum store_status accept_loss(struct lease *lease, struct sql *sql) {
    int64_t counted = count_commits(sql, lease->node);
    if (counted >= lease->first_batch && counted < lease->last_committed)
        remove_node(sql, lease->node);
    if (sql_end(sql) != STORE_OK) return sql->status;
    lease->node = 0;
    lease->lost = true;
    lease->rewound |= counted != lease->last_committed;
    return STORE_OK;
}

enum store_status lease_begin_batch(struct lease *lease, struct sql *sql, struct batch *batch) {
    if (batch->resigns && !lease->lost && lease_give_up(sql, lease->node) != STORE_OK)
        return sql->status;
    for (uint32_t boot = 0;;) {
        if (lease->length_ms && !lease->node && lease_begin_run(lease, sql, &boot) != STORE_OK)
            return sql->status;
        sql_begin(sql);
        batch->refuses_all = lease->lost;
        batch->follows_rewind = lease->rewound;
        if (!lease->length_ms || renew(lease, sql)) return STORE_OK;
        if (accept_loss(lease, sql) != STORE_OK) return sql->status;
    }
}

void lease_note_commit(struct lease *lease) {
    lease->rewinds += lease->rewound;
    lease->lost = lease->rewound = false;
    lease->last_committed = lease->batches;
    lease->commands_seen = lease->commands_read;
}

bool lease_find_last_batch(const struct lease *lease, struct sql *sql) {
    sql_begin(sql);
    bool committed = count_commits(sql, lease->node) == lease->batches;
    sql_end(sql);
    return committed;
}

enum store_status lease_give_up(struct sql *sql, uint32_t node) {
    sql_begin(sql);
    remove_node(sql, node);
    return sql_end(sql);
}

/* When the database itself has been away, every lease has run out and no node is at fault. So a
 * node judges others only once it has been renewing steadily, which gives them time to do the same.
 */
static uint32_t find_expired(const struct lease *lease, struct sql *sql) {
    SQL_RUN(sql,
            "SELECT id FROM nodes WHERE id <> ?1 AND expires_ms < " NOW_MS
            " AND (SELECT renewed_ms - steady_since_ms FROM nodes WHERE id = ?1) >= ?2"
            " LIMIT 1 FOR UPDATE SKIP LOCKED",
            sql_int(lease->node), sql_int(lease_patience_ms(lease->length_ms)));
    return (uint32_t)sql_next_int(sql);
}

/* A node that froze halfway through sending a transaction is not idle, so no time-out frees its
 * row. One that is still starting statements is only slow, and would be as slow the next time. */
static void disconnect_frozen(const struct lease *lease, struct sql *sql) {
    SQL_RUN(sql,
            "SELECT pg_terminate_backend(pid) FROM nodes JOIN pg_stat_activity"
            " ON backend_xid = nodes.xmax AND pid <> pg_backend_pid() AND usename = current_user"
            " WHERE expires_ms < " NOW_MS " AND query_start < now() - ?1 * interval '1 ms'",
            sql_int(lease->length_ms));
}

void lease_list_nodes(struct lease *lease, struct work *work, struct op_membership *membership) {
    struct sql *sql = work->sql;
    lease->connected = membership->connected;
    disconnect_frozen(lease, sql);
    for (uint32_t node; (node = find_expired(lease, sql));) remove_node(sql, node);
    lease->commands_read = table_read_commands(work, lease->commands_seen, membership);
    membership->self = lease->node;
    membership->rewinds = lease->rewinds + lease->rewound;
    membership->nodes = arena_take(work->arena, BATCH_MAX_NODES * sizeof *membership->nodes);
    sql_run(sql, "SELECT id, linked, version, " NOW_MS " - renewed_ms FROM nodes ORDER BY id");
    while (membership->count < BATCH_MAX_NODES && sql_row(sql)) {
        membership->nodes[membership->count++] = (struct stored_node){
            (uint32_t)sql_get_int(sql, 0), sql_get_int(sql, 1) != 0, sql_get_int(sql, 3)};
        membership->first_release |= sql_get_int(sql, 2) == 1;
    }
}
