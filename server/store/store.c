#include "tables.h"

#include <stdlib.h>
#include <string.h>

static void (*const operations[OP_KIND_COUNT])(struct work *work, struct op *op) = {
    [OP_SIGN_IN] = table_sign_in,
    [OP_SIGN_UP] = table_sign_up,
    [OP_LINK_KEY] = table_link_key,
    [OP_MAKE_LINK_CODE] = table_make_link_code,
    [OP_LIST_KEYS] = table_list_keys,
    [OP_REVOKE_KEY] = table_revoke_key,
    [OP_BLOCK] = table_block,
    [OP_LOAD_ROOM] = table_load_room,
    [OP_CREATE_ROOM] = table_create_room,
    [OP_SAVE_ROOM] = table_save_room,
    [OP_DELETE_ROOM] = table_delete_room,
    [OP_AWAKE_ROOMS] = table_awake_rooms,
    [OP_EXPIRED_ROOMS] = table_expired_rooms,
    [OP_PUBLIC_ROOMS] = table_public_rooms,
    [OP_SEATED_ROOMS] = table_seated_rooms,
    [OP_PROFILE] = table_profile,
    [OP_LIST_GAMES] = table_list_games,
    [OP_GET_GAME] = table_get_game,
    [OP_LEADERBOARD] = table_leaderboard,
};

struct store *store_over(struct sql *sql) {
    struct store *store = allocate(sizeof *store);
    store->sql = sql;
    return store;
}

void store_close(struct store *store) {
    store->sql->driver->close(store->sql);
    buffer_free(&store->asked);
    free(store);
}

const char *store_problem(const struct store *store) {
    return store->sql->problem;
}

static void begin(struct sql *sql) {
    sql->status = STORE_OK;
    sql->driver->begin(sql);
}

static enum store_status end(struct sql *sql) {
    sql->driver->end(sql);
    return sql->status;
}

/* This commit also syncs whatever a killed server had written and not synced, before it is shown.
 */
enum store_status store_begin_run(struct store *store, uint32_t *boot) {
    struct sql *sql = store->sql;
    begin(sql);
    table_fold_journal(sql);
    sql_run(sql, "UPDATE server SET boots = boots + 1 RETURNING boots");
    if (sql_row(sql))
        *boot = (uint32_t)sql_get_int(sql, 0);
    else
        sql_fail(sql, STORE_FATAL, "the server table is empty");
    return end(sql);
}

static void take_back_answers(struct store *store, struct batch *batch) {
    const uint8_t *asked = store->asked.data;
    for (struct op *op = batch->first; op; op = op->next, asked += sizeof *op)
        memcpy(op, asked, sizeof *op);
    batch->refused.size = 0;
}

enum store_status store_commit(struct store *store, struct batch *batch) {
    struct work work = {store->sql, batch, &batch->arena};
    buffer_clear(&store->asked);
    begin(work.sql);
    for (struct op *op = batch->first; op; op = op->next) {
        buffer_append(&store->asked, op, sizeof *op);
        operations[op->kind](&work, op);
    }
    table_append_journal(&work);
    enum store_status status = end(work.sql);
    if (status == STORE_RETRY) take_back_answers(store, batch);
    return status;
}
