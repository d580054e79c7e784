/* A batch's moves are one row at the end of the journal, so a commit dirties the same few pages
 * however many rooms moved. */
#include "journal.h"
#include "tables.h"

#include <stdlib.h>

enum { POSITION_BITS = 40 };

/* Each node has its own range of the table. */
static struct sql_value position(uint32_t node, uint64_t entries) {
    return sql_id((uint64_t)node << POSITION_BITS | entries);
}

static void trim(struct sql *sql, uint32_t node, uint64_t up_to) {
    SQL_RUN(sql, "DELETE FROM journal WHERE position BETWEEN ?1 AND ?2", position(node, 0),
            position(node, up_to));
}

void table_append_journal(struct work *work) {
    struct batch *batch = work->batch;
    if (batch->refused.size || batch->refuses_all) batch_drop_refused(batch, &batch->journal);
    if (batch->journal_unused) trim(work->sql, work->lease->node, batch->journal_unused);
    if (batch->journal.size)
        SQL_RUN(work->sql, "INSERT INTO journal (position, entries) VALUES (?1, ?2)",
                position(work->lease->node, batch->journal_end),
                sql_blob(batch->journal.data, batch->journal.size));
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

/* A new game starts with a checkpoint, so only the entries of a room's latest game can matter.
 * This reads nothing back, so PostgreSQL takes many rooms in each round trip. */
static void extend_tail(struct sql *sql, uint32_t node, const uint8_t *entries,
                        const struct place *places, size_t count) {
    struct buffer tail = {0};
    for (size_t i = 0; i < count; i++)
        if (places[i].game_id == places[count - 1].game_id)
            buffer_append(&tail, entries + places[i].offset, JOURNAL_ENTRY_BYTES);
    SQL_RUN(sql, "UPDATE rooms SET tail = byteacat(tail, ?3) WHERE id = ?1 AND owner = ?2",
            sql_id(places->room_id), sql_int(node), sql_blob(tail.data, tail.size));
    buffer_free(&tail);
}

void table_fold_journal(struct sql *sql, uint32_t node) {
    const uint64_t last = (1ULL << POSITION_BITS) - 1;
    struct buffer entries = {0};
    SQL_RUN(sql, "SELECT entries FROM journal WHERE position BETWEEN ?1 AND ?2 ORDER BY position",
            position(node, 0), position(node, last));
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
        extend_tail(sql, node, entries.data, places + first, end - first);
    }
    trim(sql, node, last);
    free(places);
    buffer_free(&entries);
}
