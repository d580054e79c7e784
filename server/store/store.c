#include "store.h"

#include "account_tables.h"
#include "admin_tables.h"
#include "cluster_tables.h"
#include "game_tables.h"
#include "journal_table.h"
#include "room_claims.h"
#include "room_tables.h"
#include "sign_in_table.h"
#include "tournament_tables.h"

#include <stdlib.h>
#include <string.h>

struct store {
    struct sql *sql;
    struct lease lease;
    bool in_doubt;       /* The connection failed during the last commit. */
    struct buffer asked; /* The batch's operations before any answers, for a retry. */
    size_t asked_bytes;  /* What its arena then held. */
};

/* Those that need no lease. */
static void (*const operations[OP_KIND_COUNT])(struct work *work, struct op *op) = {
    [OP_SIGN_IN] = table_sign_in,
    [OP_SIGN_UP] = table_sign_up,
    [OP_LINK_KEY] = table_link_key,
    [OP_MAKE_LINK_CODE] = table_make_link_code,
    [OP_LIST_KEYS] = table_list_keys,
    [OP_REVOKE_KEY] = table_revoke_key,
    [OP_BLOCK] = table_block,
    [OP_FIND_BLOCK] = table_find_block,
    [OP_FIND_ACCOUNT] = table_find_named,
    [OP_SAVE_ROOM] = table_save_room,
    [OP_DELETE_ROOM] = table_delete_room,
    [OP_AWAKE_ROOMS] = table_awake_rooms,
    [OP_EXPIRED_ROOMS] = table_expired_rooms,
    [OP_PUBLIC_ROOMS] = table_public_rooms,
    [OP_SEATED_ROOMS] = table_seated_rooms,
    [OP_LOAD_TOURNAMENT] = table_load_tournament,
    [OP_CREATE_TOURNAMENT] = table_create_tournament,
    [OP_SAVE_TOURNAMENT] = table_save_tournament,
    [OP_AWAKE_TOURNAMENTS] = table_awake_tournaments,
    [OP_EXPIRE_TOURNAMENTS] = table_expire_tournaments,
    [OP_LIST_TOURNAMENTS] = table_list_tournaments,
    [OP_PROFILE] = table_profile,
    [OP_LIST_GAMES] = table_list_games,
    [OP_GET_GAME] = table_get_game,
    [OP_LEADERBOARD] = table_leaderboard,
    [OP_ADMIN] = table_admin,
    [OP_ADDRESS_BANS] = table_address_bans,
};

static struct store *store_over(struct sql *sql, uint32_t lease_ms) {
    if (!sql) return NULL;
    struct store *store = allocate(sizeof *store);
    *store = (struct store){.sql = sql, .lease = {.length_ms = lease_ms, .connected = true}};
    return store;
}

struct store *store_open_sqlite(const char *path, char problem[STORE_PROBLEM_SIZE]) {
    return store_over(sql_open_sqlite(path, true, &schema_current, problem), 0);
}

struct store *store_read_sqlite(const char *path, char problem[STORE_PROBLEM_SIZE]) {
    return store_over(sql_open_sqlite(path, false, &schema_current, problem), 0);
}

struct store *store_open_postgres(const char *uri, uint32_t lease_ms,
                                  char problem[STORE_PROBLEM_SIZE]) {
    return store_over(sql_open_postgres(uri, true, lease_ms, &schema_current, problem), lease_ms);
}

struct store *store_read_postgres(const char *uri, char problem[STORE_PROBLEM_SIZE]) {
    return store_over(sql_open_postgres(uri, false, 0, &schema_current, problem), 0);
}

struct sql *store_sql(const struct store *store) {
    return store->sql;
}

const char *store_problem(const struct store *store) {
    return store->sql->problem;
}

enum store_status store_begin_run(struct store *store, uint32_t *boot) {
    return lease_begin_run(&store->lease, store->sql, boot);
}

enum store_status store_share_key(struct store *store, uint8_t secret[BATCH_KEY_BYTES]) {
    sql_begin(store->sql);
    table_share_key(store->sql, secret);
    return sql_end(store->sql);
}

void store_close(struct store *store) {
    struct sql *sql = store->sql;
    sql->hurried = true;
    if (store->lease.node && sql->status == STORE_OK) lease_give_up(sql, store->lease.node);
    sql->driver->close(sql);
    buffer_free(&store->asked);
    free(store);
}

static void take_back_answers(struct store *store, struct batch *batch) {
    const uint8_t *asked = store->asked.data;
    for (struct op *op = batch->first; op; op = op->next, asked += sizeof *op)
        memcpy(op, asked, sizeof *op);
    batch->refused.size = 0;
    arena_rewind(&batch->arena, store->asked_bytes);
}

static enum store_status run_batch(struct store *store, struct batch *batch) {
    struct lease *lease = &store->lease;
    store->asked_bytes = batch->arena.used;
    if (lease_can_append(lease, batch)) {
        bool appended = lease_append(lease, store->sql, batch);
        store->in_doubt = store->sql->status != STORE_OK;
        if (appended || store->in_doubt) return store->sql->status;
    }
    if (lease_begin_batch(lease, store->sql, batch) != STORE_OK) return store->sql->status;
    struct work work = {store->sql, batch, &batch->arena, lease->node};
    buffer_clear(&store->asked);
    for (struct op *op = batch->first; op; op = op->next)
        buffer_append(&store->asked, op, sizeof *op);
    claims_lock_names(&work);
    for (struct op *op = batch->first; op; op = op->next) {
        if (op->kind == OP_SIGN_IN)
            op = table_sign_in_together(&work, op);
        else if (op->kind == OP_LOAD_ROOM)
            op = claims_load_rooms(lease, &work, op);
        else if (op->kind == OP_CREATE_ROOM)
            claims_create_room(lease, &work, op);
        else if (op->kind == OP_MEMBERSHIP)
            lease_list_nodes(lease, &work, &op->membership);
        else
            operations[op->kind](&work, op);
    }
    table_append_journal(&work);
    enum store_status status = sql_end(work.sql);
    store->in_doubt = work.sql->commit_unknown;
    if (status == STORE_RETRY && !store->in_doubt) take_back_answers(store, batch);
    if (status == STORE_OK) table_compact_if_asked(&work);
    return work.sql->status;
}

/* If the batch went through after all, the answers that it already has are the true ones. */
static enum store_status settle_doubt(struct store *store, struct batch *batch) {
    bool committed = lease_find_last_batch(&store->lease, store->sql);
    if (store->sql->status != STORE_OK) return store->sql->status;
    store->in_doubt = false;
    if (committed) return STORE_OK;
    take_back_answers(store, batch);
    return run_batch(store, batch);
}

enum store_status store_commit(struct store *store, struct batch *batch) {
    enum store_status status =
        store->in_doubt ? settle_doubt(store, batch) : run_batch(store, batch);
    if (status != STORE_OK) return status;
    lease_note_commit(&store->lease);
    buffer_clear(&store->asked);
    return status;
}

enum store_status store_look_up(struct store *store, struct batch *batch) {
    struct op *op = batch->first, asked = *op;
    size_t asked_bytes = batch->arena.used;
    sql_begin(store->sql);
    operations[op->kind](&(struct work){store->sql, batch, &batch->arena, 0}, op);
    if (sql_end(store->sql) == STORE_OK) return STORE_OK;
    *op = asked;
    arena_rewind(&batch->arena, asked_bytes);
    return store->sql->status;
}
