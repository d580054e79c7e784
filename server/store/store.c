#include "tables.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_KEPT_ASKED_BYTES = 64 * 1024 };

static void (*const operations[OP_KIND_COUNT])(struct work *work, struct op *op) = {
    [OP_SIGN_IN] = table_sign_in,
    [OP_SIGN_UP] = table_sign_up,
    [OP_LINK_KEY] = table_link_key,
    [OP_MAKE_LINK_CODE] = table_make_link_code,
    [OP_LIST_KEYS] = table_list_keys,
    [OP_REVOKE_KEY] = table_revoke_key,
    [OP_BLOCK] = table_block,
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
    [OP_ADMIN] = table_admin,
    [OP_ADDRESS_BANS] = table_address_bans,
    [OP_MEET] = table_meet,
};

struct store *store_over(struct sql *sql) {
    struct store *store = allocate(sizeof *store);
    store->sql = sql;
    return store;
}

const char *store_problem(const struct store *store) {
    return store->sql->problem;
}

/* This commit also syncs whatever a killed server had written and not synced, before it is shown.
 */
enum store_status store_begin_run(struct store *store, uint32_t *boot) {
    struct sql *sql = store->sql;
    struct lease *lease = &store->lease;
    sql_begin(sql);
    sql_run(sql, "UPDATE server SET boots = boots + 1 RETURNING boots, orders");
    if (sql_row(sql)) {
        *boot = (uint32_t)sql_get_int(sql, 0);
        if (!lease->lost) lease->orders_seen = lease->orders_read = sql_get_int(sql, 1);
    } else if (sql->status == STORE_OK) {
        sql_fail(sql, STORE_FATAL, "the server table is empty");
    }
    table_fold_journal(sql, 0);
    if (lease->length_ms && sql->status == STORE_OK) table_add_node(sql, lease, *boot);
    if (sql_end(sql) == STORE_OK && lease->length_ms) lease->node = *boot;
    return sql->status;
}

enum store_status store_share_key(struct store *store, uint8_t secret[BATCH_KEY_BYTES]) {
    sql_begin(store->sql);
    table_share_key(store->sql, secret);
    return sql_end(store->sql);
}

/* Frees this node's rooms for the others at once. */
static enum store_status give_up_lease(struct store *store) {
    sql_begin(store->sql);
    table_remove_node(store->sql, store->lease.node);
    return sql_end(store->sql);
}

void store_close(struct store *store) {
    store->sql->hurried = true;
    if (store->lease.node && store->sql->status == STORE_OK) give_up_lease(store);
    store->sql->driver->close(store->sql);
    buffer_free(&store->asked);
    free(store);
}

/* A node that has lost its lease comes back as a new one, with no rooms. */
static enum store_status begin_under_lease(struct store *store, struct batch *batch) {
    struct lease *lease = &store->lease;
    if (batch->resigns && !lease->lost && give_up_lease(store) != STORE_OK)
        return store->sql->status;
    for (uint32_t boot = 0;;) {
        if (!lease->node && store_begin_run(store, &boot) != STORE_OK) return store->sql->status;
        sql_begin(store->sql);
        batch->refuses_all = lease->lost;
        if (table_renew_lease(store->sql, lease)) return STORE_OK;
        if (sql_end(store->sql) != STORE_OK) return store->sql->status;
        lease->node = 0;
        lease->lost = true;
    }
}

static void take_back_answers(struct store *store, struct batch *batch) {
    const uint8_t *asked = store->asked.data;
    for (struct op *op = batch->first; op; op = op->next, asked += sizeof *op)
        memcpy(op, asked, sizeof *op);
    batch->refused.size = 0;
}

static enum store_status run_batch(struct store *store, struct batch *batch) {
    struct work work = {store->sql, batch, &batch->arena, &store->lease};
    store->asked.size = 0;
    if (!store->lease.length_ms)
        sql_begin(work.sql);
    else if (begin_under_lease(store, batch) != STORE_OK)
        return work.sql->status;
    if (store->lease.node) table_lock_room_names(&work);
    for (struct op *op = batch->first; op; op = op->next)
        buffer_append(&store->asked, op, sizeof *op);
    for (struct op *op = batch->first; op; op = op->next) {
        if (op->kind == OP_LOAD_ROOM)
            op = table_load_rooms(&work, op);
        else
            operations[op->kind](&work, op);
    }
    table_append_journal(&work);
    enum store_status status = sql_end(work.sql);
    store->lease.in_doubt = work.sql->commit_unknown;
    if (status == STORE_RETRY && !store->lease.in_doubt) take_back_answers(store, batch);
    if (status == STORE_OK) table_compact_if_asked(&work);
    return work.sql->status;
}

/* If the batch went through after all, the answers that it already has are the true ones. */
static enum store_status settle_doubt(struct store *store, struct batch *batch) {
    sql_begin(store->sql);
    bool committed = table_holds_last_batch(store->sql, &store->lease);
    if (sql_end(store->sql) != STORE_OK) return store->sql->status;
    store->lease.in_doubt = false;
    if (committed) return STORE_OK;
    take_back_answers(store, batch);
    return run_batch(store, batch);
}

enum store_status store_commit(struct store *store, struct batch *batch) {
    enum store_status status =
        store->lease.in_doubt ? settle_doubt(store, batch) : run_batch(store, batch);
    if (status != STORE_OK) return status;
    store->lease.lost = false;
    store->lease.orders_seen = store->lease.orders_read;
    if (store->asked.capacity > MAX_KEPT_ASKED_BYTES) buffer_free(&store->asked);
    return status;
}
