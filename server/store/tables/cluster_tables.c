#include "cluster_tables.h"

#include <string.h>

/* A command holds a name, which may be one that was erased, so it is not kept for long. */
enum { COMMAND_KEPT_S = 3600, MAX_COMMANDS_READ = 256 };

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

/* The counter's row lock makes commands commit in the order of their numbers. */
void table_share_command(struct work *work, const Meadow__AdminCommand *command) {
    struct bytes encoded = arena_encode(work->arena, &command->base);
    SQL_RUN(
        work->sql,
        "WITH next AS (UPDATE server SET orders = orders + 1 RETURNING orders)"
        " INSERT INTO orders (number, node, given_s, command) SELECT orders, ?1, ?2, ?3 FROM next",
        sql_int(work->node), sql_int(work->batch->unix_s), sql_blob(encoded.data, encoded.size));
}

int64_t table_read_commands(struct work *work, int64_t seen, struct op_membership *membership) {
    struct sql *sql = work->sql;
    membership->commands =
        arena_take(work->arena, MAX_COMMANDS_READ * sizeof *membership->commands);
    SQL_RUN(sql,
            "DELETE FROM orders WHERE number IN"
            " (SELECT number FROM orders WHERE given_s < ?1 FOR UPDATE SKIP LOCKED)",
            sql_int(work->batch->unix_s - COMMAND_KEPT_S));
    SQL_RUN(sql,
            "SELECT number, node, command FROM orders WHERE number > ?1 ORDER BY number LIMIT ?2",
            sql_int(seen), sql_int(MAX_COMMANDS_READ));
    while (sql_row(sql)) {
        seen = sql_get_int(sql, 0);
        struct bytes stored = sql_get_blob(sql, 2);
        Meadow__AdminCommand *command =
            arena_decode(work->arena, &meadow__admin_command__descriptor, stored.data, stored.size);
        if (command && sql_get_int(sql, 1) != work->node)
            membership->commands[membership->command_count++] = command;
    }
    return seen;
}
