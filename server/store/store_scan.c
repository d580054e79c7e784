#include "store_scan.h"

#include "journal_table.h"
#include "room_tables.h"
#include "tournament_tables.h"

/* PostgreSQL's driver holds a statement's whole answer. */
enum { ROWS_PER_PAGE = 1000 };

static void scan_scripts(struct sql *sql, struct store_visitor visitor) {
    sql_run(sql, "SELECT hash, source FROM scripts");
    while (sql_row(sql))
        visitor.script(visitor.context, sql_get_blob(sql, 0), sql_get_blob(sql, 1));
}

static void scan_games(struct sql *sql, struct store_visitor visitor) {
    int64_t last = INT64_MIN;
    for (size_t rows = ROWS_PER_PAGE; rows == ROWS_PER_PAGE;) {
        SQL_RUN(sql, "SELECT id, record FROM games WHERE id > ?1 ORDER BY id LIMIT ?2",
                sql_int(last), sql_int(ROWS_PER_PAGE));
        for (rows = 0; sql_row(sql); rows++) {
            last = sql_get_int(sql, 0);
            visitor.game(visitor.context, (uint64_t)last, sql_get_blob(sql, 1));
        }
    }
}

#define PAGE_OF_ROOMS(columns)                                                                     \
    "SELECT " columns " FROM rooms WHERE id > ?1"                                                  \
    " AND coalesce((SELECT id FROM nodes WHERE id = owner), 0) = ?2 ORDER BY id LIMIT ?3"

/* A room's latest moves are in the journal of its owner, if that is still a node. Owner 0 stands
 * for all the others, and for a lone server. */
static void scan_rooms_of(struct sql *sql, uint32_t node, bool has_scripts,
                          struct store_visitor visitor) {
    struct arena arena = {0};
    struct work work = {.sql = sql, .arena = &arena};
    struct sorted_journal journal = table_read_journal(sql, node);
    struct buffer tail = {0};
    int64_t last = INT64_MIN;
    for (size_t rows = ROWS_PER_PAGE; rows == ROWS_PER_PAGE;) {
        SQL_RUN(sql,
                has_scripts ? PAGE_OF_ROOMS(ROW_COLUMNS) : PAGE_OF_ROOMS(OWN_ROW_COLUMNS ", ''"),
                sql_int(last), sql_int(node), sql_int(ROWS_PER_PAGE));
        for (rows = 0; sql_row(sql); rows++, arena_reset(&arena)) {
            struct room_row row = table_read_room(&work);
            last = (int64_t)row.id;
            tail.size = 0;
            buffer_append(&tail, row.tail.data, row.tail.size);
            sorted_journal_take(&journal, row.id, &tail);
            if (tail.size) row.tail = (struct bytes){tail.data, tail.size};
            visitor.room(visitor.context, &row);
        }
    }
    buffer_free(&tail);
    sorted_journal_free(&journal);
    arena_free(&arena);
}

static void scan_tournaments(struct sql *sql, struct store_visitor visitor) {
    struct batch batch = {0};
    struct work work = {.sql = sql, .batch = &batch, .arena = &batch.arena};
    for (struct op_tournament each = {0}; table_read_next_tournament(&work, each.row.id, &each);
         arena_reset(work.arena)) {
        visitor.tournament(visitor.context, &each);
        SQL_RUN(sql,
                "SELECT number, outcome, coalesce(record, '') FROM pairings"
                " LEFT JOIN games ON id = game"
                " WHERE tournament = ?1 AND game <> 0 AND outcome <> 0 AND corrected = 0",
                sql_id(each.row.id));
        while (sql_row(sql))
            visitor.pairing(visitor.context, each.row.key, (size_t)sql_get_int(sql, 0),
                            (Meadow__Outcome)sql_get_int(sql, 1), sql_get_blob(sql, 2));
    }
    batch_free(&batch);
}

bool store_scan(struct store *store, struct store_visitor visitor) {
    struct sql *sql = store_sql(store);
    sql_begin(sql);
    sql_run(sql, "SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM rooms)");
    if (sql_row(sql)) visitor.count(visitor.context, (uint64_t)sql_get_int(sql, 0));
    bool has_second_step = sql->driver->version(sql) > 1; /* A backup is read as it is. */
    if (has_second_step) scan_scripts(sql, visitor);
    scan_games(sql, visitor);
    if (has_second_step) scan_tournaments(sql, visitor);
    uint32_t node = 0;
    do {
        scan_rooms_of(sql, node, has_second_step, visitor);
        SQL_RUN(sql, "SELECT id FROM nodes WHERE id > ?1 ORDER BY id LIMIT 1", sql_int(node));
    } while ((node = (uint32_t)sql_next_int(sql)));
    return sql_end(sql) == STORE_OK;
}
