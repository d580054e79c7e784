/* Moves since their rooms' checkpoints. A batch's are one row at the end of the journal, so a
 * commit dirties the same few pages however many rooms moved. */
#ifndef MEADOW_JOURNAL_TABLE_H
#define MEADOW_JOURNAL_TABLE_H

#include "work.h"

/* Each node has its own range of the table. */
struct sql_value journal_position(uint32_t node, uint64_t entries);
void table_append_journal(struct work *work);
/* Moves a node's whole journal to the tails of its rooms. */
void table_fold_journal(struct sql *sql, uint32_t node);

struct sorted_journal {
    struct buffer entries;
    const uint8_t **sorted; /* By room, then by age. */
    size_t count, next;
};
struct sorted_journal table_read_journal(struct sql *sql, uint32_t node);
/* Appends a room's entries to `tail`. Ask for rooms in rising order of id. */
void sorted_journal_take(struct sorted_journal *journal, uint64_t room_id, struct buffer *tail);
void sorted_journal_free(struct sorted_journal *journal);

#endif
