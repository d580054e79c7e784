/* Loading a room claims it for this node and raises its epoch, which fences any earlier holder. */
#include "tables.h"

#include <string.h>

#define AMONG_KEYS "key = ANY (string_to_array(?1, ' '))"

/* Loads that have no answer yet. */
struct loads {
    size_t count;
    struct op *ops[BATCH_MAX_AWAKE];
    struct buffer keys; /* As text, with spaces between. */
};

static void add_key(struct buffer *keys, const struct op *op) {
    if (keys->size) keys->data[keys->size - 1] = ' ';
    buffer_append(keys, op->room.row.key, strlen(op->room.row.key) + 1);
}

/* Two nodes that took the same rooms in opposite orders would deadlock, and stop play for a second.
 * The names are hashed to a few locks, because PostgreSQL's table of locks is small. */
void table_lock_room_names(struct work *work) {
    struct buffer keys = {0};
    size_t count = 0;
    for (const struct op *op = work->batch->first; op; op = op->next) {
        if (op->kind != OP_LOAD_ROOM && op->kind != OP_CREATE_ROOM) continue;
        add_key(&keys, op);
        count++;
    }
    if (count > 1)
        SQL_RUN(work->sql,
                "SELECT pg_advisory_xact_lock(" POSTGRES_LOCK_KEY
                ", slot) FROM (SELECT DISTINCT hashtext(key) & 511 AS slot"
                " FROM unnest(string_to_array(?1, ' ')) AS key ORDER BY slot) AS slots",
                sql_text((char *)keys.data));
    buffer_free(&keys);
}

uint32_t table_find_taker(struct work *work, bool in_lobby) {
    const struct lease *lease = work->lease;
    if (!lease->node || (lease->linked && !in_lobby)) return 0;
    SQL_RUN(work->sql, "SELECT id FROM nodes WHERE linked >= ?1 ORDER BY id LIMIT 1",
            sql_int(!in_lobby));
    uint32_t taker = (uint32_t)sql_next_int(work->sql);
    return taker == lease->node ? 0 : taker;
}

/* False if another node changed the room between the look and the claim. */
static bool try_to_load(struct work *work, struct op *op) {
    struct sql *sql = work->sql;
    struct op_room *room = &op->room;
    SQL_RUN(sql,
            "SELECT id, epoch, in_lobby, coalesce((SELECT id FROM nodes WHERE id = owner), 0)"
            " FROM rooms WHERE key = ?1",
            sql_text(room->row.key));
    op->outcome = OUTCOME_MISSING;
    if (!sql_row(sql)) return true;
    int64_t id = sql_get_int(sql, 0), epoch = sql_get_int(sql, 1), holder = sql_get_int(sql, 3);
    room->owner = holder ? (uint32_t)holder : table_find_taker(work, sql_get_int(sql, 2));
    op->outcome = room->owner && room->owner != work->lease->node ? OUTCOME_ELSEWHERE : OUTCOME_OK;
    if (op->outcome != OUTCOME_OK) return true;
    SQL_RUN(sql,
            "UPDATE rooms SET epoch = epoch + 1, owner = ?3 WHERE id = ?1 AND epoch = ?2"
            " RETURNING " ROW_COLUMNS,
            sql_int(id), sql_int(epoch), sql_int(work->lease->node));
    if (!sql_row(sql)) return false;
    room->row = table_read_room(work);
    return true;
}

void table_load_room(struct work *work, struct op *op) {
    while (!try_to_load(work, op)) continue;
}

static struct op *answer(struct loads *loads, const char *key, enum outcome outcome) {
    for (size_t i = 0; i < loads->count; i++) {
        struct op *op = loads->ops[i];
        if (!op || strcmp(op->room.row.key, key) != 0) continue;
        loads->ops[i] = NULL;
        op->outcome = outcome;
        return op;
    }
    return NULL;
}

/* The epoch leaves out any room that another node claims while this waits for its row. */
static void claim_free_rooms(struct work *work, struct loads *loads) {
    SQL_RUN(work->sql,
            "UPDATE rooms SET epoch = epoch + 1, owner = ?2 WHERE id = ANY (ARRAY("
            "SELECT id FROM rooms AS locked WHERE " AMONG_KEYS
            " AND epoch = (SELECT epoch FROM rooms"
            " WHERE id = locked.id AND in_lobby = 0 AND owner NOT IN (SELECT id FROM nodes))"
            " FOR UPDATE)) RETURNING " ROW_COLUMNS,
            sql_text((char *)loads->keys.data), sql_int(work->lease->node));
    while (sql_row(work->sql)) {
        struct room_row row = table_read_room(work);
        struct op *op = answer(loads, row.key, OUTCOME_OK);
        if (op) op->room.row = row;
    }
}

static void find_holders(struct work *work, struct loads *loads) {
    SQL_RUN(work->sql,
            "SELECT key, owner FROM rooms WHERE " AMONG_KEYS " AND NOT " NOT_HELD_ELSEWHERE("?2"),
            sql_text((char *)loads->keys.data), sql_int(work->lease->node));
    while (sql_row(work->sql)) {
        struct op *op = answer(loads, sql_copy_text(work->sql, 0, work->arena), OUTCOME_ELSEWHERE);
        if (op) op->room.owner = (uint32_t)sql_get_int(work->sql, 1);
    }
}

/* A lost node's rooms are loaded by the page. In a shared database, two round trips settle all but
 * the unusual ones. */
struct op *table_load_rooms(struct work *work, struct op *first) {
    struct loads loads = {0};
    struct op *last = first;
    for (struct op *op = first; op && op->kind == OP_LOAD_ROOM && loads.count < COUNT_OF(loads.ops);
         op = op->next) {
        last = loads.ops[loads.count++] = op;
        add_key(&loads.keys, op);
    }
    if (work->lease->node && loads.count > 1) {
        if (work->lease->linked) claim_free_rooms(work, &loads);
        find_holders(work, &loads);
    }
    for (size_t i = 0; i < loads.count; i++)
        if (loads.ops[i]) table_load_room(work, loads.ops[i]);
    buffer_free(&loads.keys);
    return last;
}
