#include "journal_table.h"

#include "journal.h"

#include <stdlib.h>

enum { POSITION_BITS = 40 };
static const uint64_t LAST_POSITION = (1ULL << POSITION_BITS) - 1;

struct sql_value journal_position(uint32_t node, uint64_t entries) {
    return sql_id((uint64_t)node << POSITION_BITS | entries);
}

static void trim(struct sql *sql, uint32_t node, uint64_t up_to) {
    SQL_RUN(sql, "DELETE FROM journal WHERE position BETWEEN ?1 AND ?2", journal_position(node, 0),
            journal_position(node, up_to));
}

void table_append_journal(struct work *work) {
    struct batch *batch = work->batch;
    if (batch->refused.size || batch->refuses_all) batch_drop_refused(batch, &batch->journal);
    if (batch->journal_unused) trim(work->sql, work->node, batch->journal_unused);
    if (batch->journal.size)
        SQL_RUN(work->sql, "INSERT INTO journal (position, entries) VALUES (?1, ?2)",
                journal_position(work->node, batch->journal_end),
                sql_blob(batch->journal.data, batch->journal.size));
}

static int by_room_then_age(const void *left, const void *right) {
    const uint8_t *a = *(const uint8_t *const *)left, *b = *(const uint8_t *const *)right;
    uint64_t a_room = journal_read(a).room_id, b_room = journal_read(b).room_id;
    if (a_room != b_room) return a_room < b_room ? -1 : 1;
    return a < b ? -1 : a > b;
}

static struct journal_entry entry_at(const struct sorted_journal *journal, size_t index) {
    return journal_read(journal->sorted[index]);
}

struct sorted_journal table_read_journal(struct sql *sql, uint32_t node) {
    struct sorted_journal journal = {0};
    SQL_RUN(sql, "SELECT entries FROM journal WHERE position BETWEEN ?1 AND ?2 ORDER BY position",
            journal_position(node, 0), journal_position(node, LAST_POSITION));
    while (sql_row(sql)) {
        struct bytes row = sql_get_blob(sql, 0);
        if (row.size % JOURNAL_ENTRY_BYTES) sql_fail(sql, STORE_FATAL, "the journal is damaged");
        buffer_append(&journal.entries, row.data, row.size);
    }
    journal.count = journal.entries.size / JOURNAL_ENTRY_BYTES;
    journal.sorted = allocate(journal.count * sizeof *journal.sorted);
    for (size_t i = 0; i < journal.count; i++)
        journal.sorted[i] = journal.entries.data + i * JOURNAL_ENTRY_BYTES;
    qsort(journal.sorted, journal.count, sizeof *journal.sorted, by_room_then_age);
    return journal;
}

/* A new game starts with a checkpoint, so only the entries of a room's latest game can matter. */
void sorted_journal_take(struct sorted_journal *journal, uint64_t room_id, struct buffer *tail) {
    while (journal->next < journal->count && entry_at(journal, journal->next).room_id < room_id)
        journal->next++;
    size_t first = journal->next;
    while (journal->next < journal->count && entry_at(journal, journal->next).room_id == room_id)
        journal->next++;
    for (size_t i = first; i < journal->next; i++)
        if (entry_at(journal, i).game_id == entry_at(journal, journal->next - 1).game_id)
            buffer_append(tail, journal->sorted[i], JOURNAL_ENTRY_BYTES);
}

void sorted_journal_free(struct sorted_journal *journal) {
    free(journal->sorted);
    buffer_free(&journal->entries);
}

/* The updates read nothing back, so PostgreSQL takes many rooms in each round trip. */
void table_fold_journal(struct sql *sql, uint32_t node) {
    struct sorted_journal journal = table_read_journal(sql, node);
    struct buffer tail = {0};
    for (; journal.next < journal.count; tail.size = 0) {
        uint64_t room_id = entry_at(&journal, journal.next).room_id;
        sorted_journal_take(&journal, room_id, &tail);
        SQL_RUN(sql, "UPDATE rooms SET tail = byteacat(tail, ?3) WHERE id = ?1 AND owner = ?2",
                sql_id(room_id), sql_int(node), sql_blob(tail.data, tail.size));
    }
    trim(sql, node, LAST_POSITION);
    buffer_free(&tail);
    sorted_journal_free(&journal);
}
