/* A batch's moves are one row at the end of the journal, so a commit dirties the same few pages
 * however many rooms moved. */
#include "journal.h"
#include "tables.h"

#include <stdlib.h>

void table_append_journal(struct work *work) {
    struct batch *batch = work->batch;
    if (batch->refused.size) batch_drop_refused(batch, &batch->journal);
    if (batch->journal_unused)
        SQL_RUN(work->sql, "DELETE FROM journal WHERE position <= ?1",
                sql_id(batch->journal_unused));
    if (batch->journal.size)
        SQL_RUN(work->sql, "INSERT INTO journal (position, entries) VALUES (?1, ?2)",
                sql_id(batch->journal_end), sql_blob(batch->journal.data, batch->journal.size));
}

struct place {
    uint64_t room_id, game_id;
    size_t offset;
};

static int by_room_then_age(const void *left, const void *right) {
    const struct place *a = left, *b = right;
    if (a->room_id != b->room_id) return a->room_id < b->room_id ? -1 : 1;
    return a->offset < b->offset ? -1 : a->offset > b->offset;
}

/* A new game starts with a checkpoint, so only the entries of a room's latest game can matter. */
static void extend_tail(struct sql *sql, const uint8_t *entries, const struct place *places,
                        size_t count) {
    SQL_RUN(sql, "SELECT tail FROM rooms WHERE id = ?1", sql_id(places->room_id));
    if (!sql_row(sql)) return;
    struct buffer tail = {0};
    struct bytes stored = sql_get_blob(sql, 0);
    buffer_append(&tail, stored.data, stored.size);
    for (size_t i = 0; i < count; i++)
        if (places[i].game_id == places[count - 1].game_id)
            buffer_append(&tail, entries + places[i].offset, JOURNAL_ENTRY_BYTES);
    SQL_RUN(sql, "UPDATE rooms SET tail = ?2 WHERE id = ?1", sql_id(places->room_id),
            sql_blob(tail.data, tail.size));
    buffer_free(&tail);
}

void table_fold_journal(struct sql *sql) {
    struct buffer entries = {0};
    sql_run(sql, "SELECT entries FROM journal ORDER BY position");
    while (sql_row(sql)) {
        struct bytes row = sql_get_blob(sql, 0);
        if (row.size % JOURNAL_ENTRY_BYTES) sql_fail(sql, STORE_FATAL, "the journal is damaged");
        buffer_append(&entries, row.data, row.size);
    }
    size_t count = entries.size / JOURNAL_ENTRY_BYTES;
    struct place *places = allocate(count * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        struct journal_entry entry = journal_read(entries.data + i * JOURNAL_ENTRY_BYTES);
        places[i] = (struct place){entry.room_id, entry.game_id, i * JOURNAL_ENTRY_BYTES};
    }
    qsort(places, count, sizeof *places, by_room_then_age);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && places[end].room_id == places[first].room_id) end++;
        extend_tail(sql, entries.data, places + first, end - first);
    }
    sql_run(sql, "DELETE FROM journal");
    free(places);
    buffer_free(&entries);
}
