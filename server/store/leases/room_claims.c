#include "room_claims.h"

#include "challenge_table.h"
#include "room_tables.h"

#include <string.h>

/* Which node should take a room that no one holds: the lobby's, if it belongs there; else this one,
 * ?2, unless it is not connected, ?3, and another is. */
#define TAKER(in_lobby)                                                                            \
    "coalesce((SELECT min(id) FROM nodes WHERE " in_lobby " = 1 OR (linked = 1 AND ?3 = 0)), ?2)"
#define HOLDER_OR_TAKER "coalesce((SELECT id FROM nodes WHERE id = owner), " TAKER("in_lobby") ")"
#define LOOK(keys) "SELECT key, " HOLDER_OR_TAKER " FROM rooms WHERE " keys
/* The epoch leaves out any room that another node claims while this waits for its row. */
#define CLAIM(keys)                                                                                \
    "UPDATE rooms SET epoch = epoch + 1, owner = ?2 WHERE " keys                                   \
    " AND epoch = (SELECT epoch FROM rooms AS seen WHERE seen.id = rooms.id AND " HOLDER_OR_TAKER  \
    " = ?2) RETURNING " ROW_COLUMNS
#define ONE_KEY "key = ?1"
#define MANY_KEYS "key = ANY (string_to_array(?1, ' '))"

/* As text, with spaces between. */
static void add_key(struct buffer *keys, const struct op *op) {
    if (keys->size) keys->data[keys->size - 1] = ' ';
    buffer_append(keys, op->room.row.key, strlen(op->room.row.key) + 1);
}

/* Two nodes that took the same rooms in opposite orders would deadlock, and stop play for a second.
 * The names are hashed to a few locks, because PostgreSQL's table of locks is small. */
void claims_lock_names(struct work *work) {
    struct buffer keys = {0};
    size_t count = 0;
    for (const struct op *op = work->batch->first; op && work->node; op = op->next) {
        if (op->kind != OP_LOAD_ROOM && (op->kind != OP_CREATE_ROOM || op->room.tournament))
            continue;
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

/* Loads that have no answer yet. */
struct loads {
    size_t count;
    struct op *ops[BATCH_MAX_AWAKE];
};

static void run_on_keys(const struct lease *lease, struct work *work, const struct loads *loads,
                        const char *for_one, const char *for_many) {
    struct buffer keys = {0};
    for (size_t i = 0; i < loads->count; i++) add_key(&keys, loads->ops[i]);
    SQL_RUN(work->sql, loads->count == 1 ? for_one : for_many,
            sql_text(arena_text(work->arena, (char *)keys.data)), sql_int(lease->node),
            sql_int(lease->connected));
    buffer_free(&keys);
}

/* Takes out the earliest load of that room. */
static struct op *take(struct loads *loads, const char *key) {
    for (size_t i = 0; i < loads->count; i++) {
        struct op *op = loads->ops[i];
        if (strcmp(op->room.row.key, key) != 0) continue;
        memmove(&loads->ops[i], &loads->ops[i + 1], (--loads->count - i) * sizeof op);
        return op;
    }
    return NULL;
}

/* Leaves in `loads` those that another node changed between the look and the claim. */
static void look_then_claim(const struct lease *lease, struct work *work, struct loads *loads) {
    struct sql *sql = work->sql;
    struct loads ours = {0};
    run_on_keys(lease, work, loads, LOOK(ONE_KEY), LOOK(MANY_KEYS));
    while (sql_row(sql)) {
        const char *key = sql_copy_text(sql, 0, work->arena);
        for (struct op *op; (op = take(loads, key));) {
            op->room.owner = (uint32_t)sql_get_int(sql, 1);
            op->outcome = op->room.owner == lease->node ? OUTCOME_OK : OUTCOME_ELSEWHERE;
            if (op->outcome == OUTCOME_OK) ours.ops[ours.count++] = op;
        }
    }
    while (loads->count) loads->ops[--loads->count]->outcome = OUTCOME_MISSING;
    if (!ours.count) return;
    run_on_keys(lease, work, &ours, CLAIM(ONE_KEY), CLAIM(MANY_KEYS));
    while (sql_row(sql)) {
        struct room_row row = table_read_room(work);
        take(&ours, row.key)->room.row = row;
    }
    *loads = ours;
}

/* A lost node's rooms are loaded by the page, in two round trips. SQLite has none to save. */
struct op *claims_load_rooms(const struct lease *lease, struct work *work, struct op *first) {
    struct loads loads = {1, {first}};
    struct op *last = first;
    while (lease->node && last->kind == OP_LOAD_ROOM && last->next &&
           last->next->kind == OP_LOAD_ROOM && loads.count < COUNT_OF(loads.ops))
        last = loads.ops[loads.count++] = last->next;
    while (loads.count) look_then_claim(lease, work, &loads);
    return last;
}

static uint32_t find_taker(const struct lease *lease, struct sql *sql, bool in_lobby) {
    if (!lease->node || (lease->connected && !in_lobby)) return lease->node;
    SQL_RUN(sql, "SELECT " TAKER("?1"), sql_int(in_lobby), sql_int(lease->node),
            sql_int(lease->connected));
    return (uint32_t)sql_next_int(sql);
}

void claims_create_room(const struct lease *lease, struct work *work, struct op *op) {
    struct op_room *room = &op->room;
    if (room->tournament) { /* Its name is new, and its tournament is held here unless refused. */
        if (batch_refuses(work->batch, room->tournament) || !table_insert_room(work, room))
            op->outcome = OUTCOME_MISSING;
        return;
    }
    do {
        claims_load_rooms(lease, work, op);
        if (op->outcome == OUTCOME_OK) op->outcome = OUTCOME_TAKEN;
        if (op->outcome != OUTCOME_MISSING) return;
        room->owner = find_taker(lease, work->sql, room->in_lobby);
        op->outcome = room->owner != lease->node             ? OUTCOME_ELSEWHERE
                      : table_is_over_quota(work, room)      ? OUTCOME_FULL
                      : table_is_over_challenged(work, room) ? OUTCOME_OVER_CHALLENGED
                                                             : OUTCOME_OK;
    } while (op->outcome == OUTCOME_OK && !table_insert_room(work, room) &&
             work->sql->status == STORE_OK);
}
