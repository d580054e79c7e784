#include "store_scan.h"

#include "journal_table.h"
#include "room_tables.h"

bool store_scan(struct store *store, struct store_visitor visitor) {
    struct sql *sql = store_sql(store);
    struct arena arena = {0};
    struct work work = {.sql = sql, .arena = &arena};
    sql_begin(sql);
    sql_run(sql, "SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM rooms)");
    if (sql_row(sql)) visitor.count(visitor.context, (uint64_t)sql_get_int(sql, 0));
    sql_run(sql, "SELECT id, record FROM games ORDER BY id");
    while (sql_row(sql)) {
        uint64_t id = (uint64_t)sql_get_int(sql, 0);
        visitor.game(visitor.context, id, sql_get_blob(sql, 1));
    }
    struct sorted_journal journal = table_read_journal(sql, 0);
    struct buffer tail = {0};
    sql_run(sql, "SELECT " ROW_COLUMNS " FROM rooms ORDER BY id");
    for (; sql_row(sql); arena_reset(&arena)) {
        struct room_row row = table_read_room(&work);
        tail.size = 0;
        buffer_append(&tail, row.tail.data, row.tail.size);
        sorted_journal_take(&journal, row.id, &tail);
        if (tail.size) row.tail = (struct bytes){tail.data, tail.size};
        visitor.room(visitor.context, &row);
    }
    sql_end(sql);
    buffer_free(&tail);
    sorted_journal_free(&journal);
    arena_free(&arena);
    return sql->status == STORE_OK;
}
