#include "tournament_tables.h"

enum { QUOTA_PERIOD_S = 86400, UNSTARTED_EXPIRY_S = 30 * 86400 };

#define IS_LOBBY(node) node " = coalesce((SELECT min(id) FROM nodes), 0)"

/* Names are kept only with their accounts, so an erasure has nothing to do here. */
#define NAME_OF(account)                                                                           \
    "coalesce((SELECT name FROM accounts WHERE accounts.id = " account "), '" ADMIN_ERASED_NAME "')"
/* Banned at the time ?2, or erased. */
#define IS_BARRED(who)                                                                             \
    "CASE WHEN EXISTS (SELECT 1 FROM accounts WHERE accounts.id = " who ") AND NOT EXISTS ("       \
    "SELECT 1 FROM sanctions WHERE sanctions.account = " who " AND kind = 'ban' AND until_s > ?2)" \
    " THEN 0 ELSE 1 END"
#define ENTRANT_IS_BARRED IS_BARRED("entrants.account")
#define TOURNAMENT_COLUMNS "id, key, organiser, " NAME_OF("organiser") ", record"

static struct tournament_row read_row(struct work *work) {
    struct sql *sql = work->sql;
    return (struct tournament_row){
        (uint64_t)sql_get_int(sql, 0), sql_copy_text(sql, 1, work->arena), sql_get_int(sql, 2),
        sql_copy_text(sql, 3, work->arena), sql_copy_blob(sql, 4, work->arena)};
}

static void read_text(struct sql *sql, int column, char *text, size_t size) {
    struct bytes stored = sql_get_blob(sql, column);
    text_clean(text, size, (char *)stored.data, stored.size);
}

static void read_entrant(struct work *work, void *item) {
    struct sql *sql = work->sql;
    struct entrant *entrant = item;
    *entrant = (struct entrant){.account = sql_get_int(sql, 0),
                                .entry = (Meadow__Entry)sql_get_int(sql, 1),
                                .took_part = sql_get_int(sql, 2) != 0,
                                .bot = sql_get_int(sql, 3) != 0,
                                .barred = sql_get_int(sql, 5) != 0};
    read_text(sql, 4, entrant->name, sizeof entrant->name);
}

static void read_pairing(struct work *work, void *item) {
    struct sql *sql = work->sql;
    struct pairing *pairing = item;
    *pairing = (struct pairing){.round = (uint16_t)sql_get_int(sql, 0),
                                .first = (uint16_t)sql_get_int(sql, 1),
                                .second = (uint16_t)sql_get_int(sql, 2),
                                .game_id = (uint64_t)sql_get_int(sql, 3),
                                .outcome = (Meadow__Outcome)sql_get_int(sql, 4),
                                .corrected = sql_get_int(sql, 5) != 0};
    read_text(sql, 6, pairing->reason, sizeof pairing->reason);
}

static void read_act(struct work *work, void *item) {
    struct sql *sql = work->sql;
    *(struct act *)item = (struct act){.kind = (Meadow__Act__Kind)sql_get_int(sql, 0),
                                       .subject = (uint32_t)sql_get_int(sql, 1),
                                       .outcome = (Meadow__Outcome)sql_get_int(sql, 2),
                                       .unix_s = sql_get_int(sql, 3)};
}

static void read_tournament(struct work *work, void *item) {
    *(struct tournament_row *)item = read_row(work);
}

/* Reads the open statement. */
static struct rows read_rows(struct work *work, size_t size, void (*read)(struct work *, void *)) {
    struct buffer items = {0};
    while (sql_row(work->sql)) read(work, buffer_extend(&items, size));
    struct rows rows = {.count = items.size / size};
    if (rows.count)
        rows.items = arena_copy(work->arena, (struct bytes){items.data, items.size}).data;
    buffer_free(&items);
    return rows;
}

static bool has_lobby(struct work *work, struct op *op) {
    if (!work->node) return true;
    sql_run(work->sql, "SELECT min(id) FROM nodes");
    op->tournament.owner = (uint32_t)sql_next_int(work->sql);
    if (op->tournament.owner != work->node) op->outcome = OUTCOME_ELSEWHERE;
    return op->tournament.owner == work->node;
}

static void read_lists(struct work *work, struct op_tournament *tournament) {
    struct sql *sql = work->sql;
    struct sql_value id = sql_id(tournament->row.id);
    SQL_RUN(sql, "SELECT " IS_BARRED("?1"), sql_int(tournament->row.organiser),
            sql_int(work->batch->unix_s));
    tournament->organiser_barred = sql_next_int(sql) != 0;
    SQL_RUN(sql,
            "SELECT entrants.account, entry, took_part, coalesce(bot, 0),"
            " coalesce(name, '" ADMIN_ERASED_NAME "'), " ENTRANT_IS_BARRED
            " FROM entrants LEFT JOIN accounts ON id = entrants.account"
            " WHERE tournament = ?1 ORDER BY number",
            id, sql_int(work->batch->unix_s));
    tournament->entrants = read_rows(work, sizeof(struct entrant), read_entrant);
    SQL_RUN(sql,
            "SELECT round, first_seat, second_seat, game, outcome, corrected, reason FROM pairings"
            " WHERE tournament = ?1 ORDER BY number",
            id);
    tournament->pairings = read_rows(work, sizeof(struct pairing), read_pairing);
    SQL_RUN(sql,
            "SELECT kind, subject, outcome, done_s FROM acts WHERE tournament = ?1 ORDER BY number",
            id);
    tournament->acts = read_rows(work, sizeof(struct act), read_act);
}

static const struct op_tournament *find_earlier_load(const struct batch *batch,
                                                     const struct op *op) {
    for (const struct op *earlier = batch->first; earlier != op; earlier = earlier->next)
        if (earlier->kind == OP_LOAD_TOURNAMENT &&
            earlier->tournament.row.id == op->tournament.row.id)
            return &earlier->tournament;
    return NULL;
}

/* When a thousand entrants come back at once, its lists are read only for the first. */
static bool claim(struct work *work, struct op *op) {
    struct sql *sql = work->sql;
    struct op_tournament *tournament = &op->tournament;
    struct sql_value key = sql_text(tournament->row.key);
    SQL_RUN(sql, "UPDATE tournaments SET owner = ?2 WHERE key = ?1 AND owner <> ?2", key,
            sql_int(work->node));
    SQL_RUN(sql, "SELECT " TOURNAMENT_COLUMNS " FROM tournaments WHERE key = ?1", key);
    if (!sql_row(sql)) return false;
    tournament->row = read_row(work);
    const struct op_tournament *earlier = find_earlier_load(work->batch, op);
    if (earlier)
        *tournament = *earlier;
    else
        read_lists(work, tournament);
    return true;
}

void table_load_tournament(struct work *work, struct op *op) {
    if (has_lobby(work, op) && !claim(work, op)) op->outcome = OUTCOME_MISSING;
}

bool table_read_next_tournament(struct work *work, uint64_t after,
                                struct op_tournament *tournament) {
    SQL_RUN(work->sql,
            "SELECT " TOURNAMENT_COLUMNS " FROM tournaments WHERE id > ?1 ORDER BY id LIMIT 1",
            sql_id(after));
    if (!sql_row(work->sql)) return false;
    tournament->row = read_row(work);
    read_lists(work, tournament);
    return true;
}

static bool is_over_quota(struct work *work, const struct op_tournament *tournament) {
    SQL_RUN(
        work->sql,
        "SELECT (SELECT count(*) FROM tournaments WHERE organiser = ?1 AND phase < 2) +"
        " (SELECT count(*) FROM tournaments WHERE organiser = ?1 AND phase = 2 AND active_s > ?2)",
        sql_int(tournament->row.organiser), sql_int(work->batch->unix_s - QUOTA_PERIOD_S));
    return sql_next_int(work->sql) >= tournament->quota;
}

void table_create_tournament(struct work *work, struct op *op) {
    struct op_tournament *tournament = &op->tournament;
    const struct tournament_row *row = &tournament->row;
    if (!has_lobby(work, op)) return;
    if (claim(work, op)) {
        op->outcome = OUTCOME_TAKEN;
    } else if (is_over_quota(work, tournament)) {
        op->outcome = OUTCOME_FULL;
    } else {
        SQL_RUN(
            work->sql,
            "INSERT INTO tournaments (id, key, owner, organiser, phase, listed, active_s, record)"
            " VALUES (?1, ?2, ?3, ?4, 0, ?5, ?6, ?7)",
            sql_id(row->id), sql_text(row->key), sql_int(work->node), sql_int(row->organiser),
            sql_int(tournament->listed), sql_int(work->batch->unix_s),
            sql_blob(row->record.data, row->record.size));
        claim(work, op);
    }
}

static void save_rows(struct sql *sql, const struct op_tournament *tournament) {
    struct sql_value id = sql_id(tournament->row.id);
    const struct entrant *entrant = tournament->entrants.items;
    for (size_t i = 0; i < tournament->entrants.count; i++, entrant++)
        SQL_RUN(sql,
                "INSERT INTO entrants (tournament, number, account, entry, took_part)"
                " VALUES (?1, ?2, ?3, ?4, ?5)"
                " ON CONFLICT (tournament, number) DO UPDATE SET entry = ?4, took_part = ?5",
                id, sql_id(tournament->entrants.first + i), sql_int(entrant->account),
                sql_int(entrant->entry), sql_int(entrant->took_part));
    const struct pairing *pairing = tournament->pairings.items;
    for (size_t i = 0; i < tournament->pairings.count; i++, pairing++)
        SQL_RUN(sql,
                "INSERT INTO pairings (tournament, number, round, first_seat, second_seat, game,"
                " outcome, corrected, reason) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"
                " ON CONFLICT (tournament, number) DO UPDATE"
                " SET outcome = ?7, corrected = ?8, reason = ?9",
                id, sql_id(tournament->pairings.first + i), sql_int(pairing->round),
                sql_int(pairing->first), sql_int(pairing->second), sql_id(pairing->game_id),
                sql_int(pairing->outcome), sql_int(pairing->corrected), sql_text(pairing->reason));
    const struct act *act = tournament->acts.items;
    for (size_t i = 0; i < tournament->acts.count; i++, act++)
        SQL_RUN(sql,
                "INSERT INTO acts (tournament, number, kind, subject, outcome, done_s)"
                " VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                id, sql_id(tournament->acts.first + i), sql_int(act->kind), sql_int(act->subject),
                sql_int(act->outcome), sql_int(act->unix_s));
}

/* A batch that refuses all comes from before the loss, even if it has loaded the tournament again.
 */
void table_save_tournament(struct work *work, struct op *op) {
    const struct tournament_row *row = &op->tournament.row;
    if (batch_refuses(work->batch, row->id)) return;
    SQL_RUN(work->sql,
            "UPDATE tournaments SET record = ?3, phase = ?4, active_s = ?5"
            " WHERE id = ?1 AND owner = ?2",
            sql_id(row->id), sql_int(work->node), sql_blob(row->record.data, row->record.size),
            sql_int(op->tournament.phase), sql_int(work->batch->unix_s));
    if (sql_changes(work->sql))
        save_rows(work->sql, &op->tournament);
    else
        batch_refuse(work->batch, row->id);
}

void table_decide_pairing(struct work *work, const struct finished_game *finished) {
    SQL_RUN(work->sql,
            "UPDATE pairings SET outcome = ?3, reason = ?4"
            " WHERE tournament = ?1 AND number = ?2 AND outcome = 0",
            sql_id(finished->tournament), sql_int(finished->pairing), sql_int(finished->outcome),
            sql_text(finished->record->result->reason));
}

static void read_listing(struct work *work, struct op_tournaments *listing) {
    struct rows rows = read_rows(work, sizeof *listing->rows, read_tournament);
    listing->count = rows.count;
    listing->rows = rows.items;
}

void table_awake_tournaments(struct work *work, struct op *op) {
    SQL_RUN(work->sql,
            "SELECT " TOURNAMENT_COLUMNS " FROM tournaments WHERE phase = 1 AND " IS_LOBBY("?1"),
            sql_int(work->node));
    read_listing(work, &op->tournaments);
}

void table_expire_tournaments(struct work *work, struct op *op) {
    struct op_tournaments *expired = &op->tournaments;
    SQL_RUN(work->sql,
            "SELECT " TOURNAMENT_COLUMNS " FROM tournaments WHERE phase = 0 AND active_s < ?2"
            " AND " IS_LOBBY("?1") " LIMIT ?3",
            sql_int(work->node), sql_int(work->batch->unix_s - UNSTARTED_EXPIRY_S),
            sql_int(expired->limit));
    read_listing(work, expired);
    for (size_t i = 0; i < expired->count; i++) {
        struct sql_value id = sql_id(expired->rows[i].id);
        SQL_RUN(work->sql, "DELETE FROM entrants WHERE tournament = ?1", id);
        SQL_RUN(work->sql, "DELETE FROM acts WHERE tournament = ?1", id);
        SQL_RUN(work->sql, "DELETE FROM tournaments WHERE id = ?1", id);
    }
}

void table_list_tournaments(struct work *work, struct op *op) {
    struct op_tournaments *listing = &op->tournaments;
    SQL_RUN(work->sql,
            "SELECT " TOURNAMENT_COLUMNS " FROM tournaments WHERE listed = 1 AND id < ?1"
            " ORDER BY id DESC LIMIT ?2",
            cursor_below(&listing->cursor, 0), sql_int(listing->limit + 1));
    read_listing(work, listing);
    listing->cursor.set = listing->rows && listing->count > listing->limit;
    if (listing->cursor.set)
        listing->cursor.keys[0] = (int64_t)listing->rows[--listing->count - 1].id;
}
