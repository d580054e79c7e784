#include "room_tables.h"

#include "game_tables.h"
#include "journal_table.h"

#include <string.h>

#define NOT_HELD_ELSEWHERE(self) "owner NOT IN (SELECT id FROM nodes WHERE id <> " self ")"

struct room_row table_read_room(struct work *work) {
    struct sql *sql = work->sql;
    return (struct room_row){.id = (uint64_t)sql_get_int(sql, 0),
                             .epoch = (uint64_t)sql_get_int(sql, 1),
                             .key = sql_copy_text(sql, 2, work->arena),
                             .record = sql_copy_blob(sql, 3, work->arena),
                             .tail = sql_copy_blob(sql, 4, work->arena),
                             .active_s = sql_get_int(sql, 5),
                             .source = sql_copy_blob(sql, 6, work->arena)};
}

static void clear_seats(struct sql *sql, uint64_t room_id) {
    SQL_RUN(sql, "DELETE FROM seats WHERE room = ?1", sql_id(room_id));
}

static void add_seats(struct sql *sql, const struct op_room *room) {
    for (size_t i = 0; i < RULES_MAX_PLAYERS; i++)
        if (room->seated[i])
            SQL_RUN(sql, "INSERT INTO seats (room, account) VALUES (?1, ?2)", sql_id(room->row.id),
                    sql_int(room->seated[i]));
}

static void keep_script(struct sql *sql, const struct op_room *room) {
    if (!room->row.source.size) return;
    struct sql_value hash = sql_blob(room->rules_hash.data, room->rules_hash.size);
    SQL_RUN(sql, "INSERT INTO scripts (hash, source) VALUES (?1, ?2) ON CONFLICT (hash) DO NOTHING",
            hash, sql_blob(room->row.source.data, room->row.source.size));
    SQL_RUN(sql, "UPDATE rooms SET script = ?2 WHERE id = ?1", sql_id(room->row.id), hash);
}

static void set_seats_live(struct sql *sql, uint64_t room_id, bool live) {
    SQL_RUN(sql, "UPDATE seats SET live = ?2 WHERE room = ?1 AND live <> ?2", sql_id(room_id),
            sql_int(live));
}

/* A finished room's seats stay live until now, or until it leaves memory, so that a rematch does
 * not write them twice. */
static int64_t count_unfinished(struct work *work, int64_t creator) {
    SQL_RUN(work->sql,
            "UPDATE seats SET live = 0 WHERE account = ?1 AND live = 1 AND EXISTS (SELECT 1"
            " FROM rooms WHERE id = room AND unfinished = 0 AND " NOT_HELD_ELSEWHERE("?2") ")",
            sql_int(creator), sql_int(work->node));
    SQL_RUN(work->sql,
            "SELECT count(*) FROM seats JOIN rooms ON id = room"
            " WHERE account = ?1 AND live = 1 AND creator = ?1 AND unfinished = 1",
            sql_int(creator));
    return sql_next_int(work->sql);
}

static int64_t count_gardens(struct sql *sql, int64_t founder) {
    SQL_RUN(sql, "SELECT count(*) FROM rooms WHERE founder = ?1 AND founder > 0", sql_int(founder));
    return sql_next_int(sql);
}

/* Gardens are kept for good, so they limit only new gardens: their founder can still play. */
bool table_is_over_quota(struct work *work, const struct op_room *room) {
    if (room->quota == UINT32_MAX) return false;
    return (room->creator && count_unfinished(work, room->creator) >= room->quota) ||
           (room->founder && count_gardens(work->sql, room->founder) >= room->quota);
}

/* A room's place in the public list is when it was last active, with a start for a game in play
 * that lets one that was left unfinished sink in time. The stored place lags by up to STEADY_S, so
 * that rooms do not pass each other while someone pages through them. */
enum { PLAYING_START_S = 3600 };
#define STEADY_S "600"

static int64_t prominence(const struct op_room *room) {
    return room->unfinished ? room->row.active_s + (room->playing ? PLAYING_START_S : 0) : 0;
}

bool table_insert_room(struct work *work, struct op_room *room) {
    /* Above the epochs of any earlier room of this name, so that a client's position never falls.
     */
    room->row.epoch = (uint64_t)work->batch->unix_s << 20;
    SQL_RUN(work->sql,
            "INSERT INTO rooms (id, epoch, key, record, tail, active_s, expires_s, creator,"
            " unfinished, listed, awake, in_lobby, owner, founder, prominence, challenged)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)"
            " ON CONFLICT (key) DO NOTHING",
            sql_id(room->row.id), sql_id(room->row.epoch), sql_text(room->row.key),
            sql_blob(room->row.record.data, room->row.record.size), sql_blob(NULL, 0),
            sql_int(room->row.active_s), sql_int(room->expires_s), sql_int(room->creator),
            sql_int(room->unfinished), sql_int(room->listed), sql_int(room->awake),
            sql_int(room->in_lobby), sql_int(work->node), sql_int(room->founder),
            sql_int(prominence(room)), sql_int(room->opponent));
    if (!sql_changes(work->sql)) return false;
    add_seats(work->sql, room);
    keep_script(work->sql, room);
    return true;
}

void table_save_room(struct work *work, struct op *op) {
    struct op_room *room = &op->room;
    struct sql *sql = work->sql;
    SQL_RUN(sql,
            "UPDATE rooms SET record = ?3, tail = ?4, active_s = ?5, expires_s = ?6,"
            " unfinished = ?7, listed = ?8, awake = ?9, in_lobby = ?10, owner = ?11,"
            " prominence = CASE WHEN ?13 - prominence BETWEEN 0 AND " STEADY_S
            " THEN prominence ELSE ?13 END, challenged = challenged * ?14"
            " WHERE id = ?1 AND epoch = ?2 AND owner = ?12",
            sql_id(room->row.id), sql_id(room->row.epoch),
            sql_blob(room->row.record.data, room->row.record.size), sql_blob(NULL, 0),
            sql_int(room->row.active_s), sql_int(room->expires_s), sql_int(room->unfinished),
            sql_int(room->listed), sql_int(room->awake), sql_int(room->in_lobby),
            sql_int(room->released ? room->owner : work->node), sql_int(work->node),
            sql_int(prominence(room)), sql_int(room->is_challenge));
    if (!sql_changes(sql)) {
        /* The room will be loaded again, and needs its earlier moves from the journal. */
        if (!batch_refuses(work->batch, room->row.id)) table_fold_journal(sql, work->node);
        batch_refuse(work->batch, room->row.id);
        return;
    }
    keep_script(sql, room);
    if (room->seats_changed) {
        clear_seats(sql, room->row.id);
        add_seats(sql, room);
    }
    if (room->unfinished || room->released) set_seats_live(sql, room->row.id, room->unfinished);
    if (room->finished) table_finish_game(work, room->finished);
}

void table_delete_room(struct work *work, struct op *op) {
    const struct room_row *row = &op->room.row;
    if (op->room.only_if_expired)
        SQL_RUN(
            work->sql,
            "DELETE FROM rooms WHERE id = ?1 AND epoch = ?2 AND expires_s > 0 AND expires_s < ?3"
            " AND length(tail) = 0 AND " NOT_HELD_ELSEWHERE("?4"),
            sql_id(row->id), sql_id(row->epoch), sql_int(work->batch->unix_s), sql_int(work->node));
    else
        SQL_RUN(work->sql, "DELETE FROM rooms WHERE id = ?1 AND epoch = ?2 AND owner = ?3",
                sql_id(row->id), sql_id(row->epoch), sql_int(work->node));
    if (sql_changes(work->sql)) clear_seats(work->sql, row->id);
}

void table_discard_room(struct work *work, uint64_t id) {
    SQL_RUN(work->sql, "DELETE FROM rooms WHERE id = ?1 AND " NOT_HELD_ELSEWHERE("?2"), sql_id(id),
            sql_int(work->node));
    if (sql_changes(work->sql)) clear_seats(work->sql, id);
}

void table_read_rooms(struct work *work, struct op_listing *listing) {
    struct buffer rows = {0};
    while (sql_row(work->sql)) {
        struct room_row row = table_read_room(work);
        buffer_append(&rows, &row, sizeof row);
    }
    listing->count = rows.size / sizeof *listing->rows;
    if (rows.size) listing->rows = memcpy(arena_take(work->arena, rows.size), rows.data, rows.size);
    buffer_free(&rows);
}

void table_awake_rooms(struct work *work, struct op *op) {
    SQL_RUN(work->sql,
            "SELECT " BARE_ROW_COLUMNS " FROM rooms WHERE awake = 1 AND id > ?1"
            " AND owner NOT IN (SELECT id FROM nodes) ORDER BY id LIMIT ?2",
            sql_int(op->listing.cursor.keys[0]), sql_int(BATCH_MAX_AWAKE));
    table_read_rooms(work, &op->listing);
}

void table_expired_rooms(struct work *work, struct op *op) {
    SQL_RUN(work->sql,
            "SELECT " ROW_COLUMNS " FROM rooms WHERE expires_s > 0 AND expires_s < ?1"
            " AND " NOT_HELD_ELSEWHERE("?3") " LIMIT ?2",
            sql_int(work->batch->unix_s), sql_int(BATCH_MAX_EXPIRED), sql_int(work->node));
    table_read_rooms(work, &op->listing);
}

void table_public_rooms(struct work *work, struct op *op) {
    struct op_listing *listing = &op->listing;
    SQL_RUN(work->sql,
            "SELECT " ROW_COLUMNS ", prominence FROM rooms WHERE listed = 1"
            " AND (prominence, id) < (?1, ?2) ORDER BY prominence DESC, id DESC LIMIT ?3",
            cursor_below(&listing->cursor, 0), cursor_below(&listing->cursor, 1),
            sql_int(listing->limit + 1));
    listing->rows = arena_take(work->arena, listing->limit * sizeof *listing->rows);
    for (listing->count = 0; listing->count < listing->limit && sql_row(work->sql);
         listing->count++) {
        listing->rows[listing->count] = table_read_room(work);
        listing->cursor.keys[0] = sql_get_int(work->sql, ROW_COLUMN_COUNT);
        listing->cursor.keys[1] = sql_get_int(work->sql, 0);
    }
    listing->cursor.set = listing->count == listing->limit && sql_row(work->sql);
}

void table_seated_rooms(struct work *work, struct op *op) {
    SQL_RUN(work->sql,
            "SELECT " ROW_COLUMNS " FROM seats JOIN rooms ON id = room"
            " WHERE account = ?1 AND live = 1 AND unfinished = 1"
            " ORDER BY active_s DESC, id DESC LIMIT ?2",
            sql_int(op->listing.account), sql_int(BATCH_MAX_SEATED_ROOMS));
    table_read_rooms(work, &op->listing);
}
