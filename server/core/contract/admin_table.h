/* Builds the list in an AdminReply: name the columns, then add each row's cells in order. */
#ifndef MEADOW_ADMIN_TABLE_H
#define MEADOW_ADMIN_TABLE_H

#include "address_range.h"
#include "arena.h"

struct admin_table {
    struct arena *arena;
    Meadow__AdminReply *reply;
    size_t max_cells;
};

/* `columns` is static, and ends with NULL. */
struct admin_table admin_table_start(struct arena *arena, Meadow__AdminReply *reply,
                                     const char *const *columns, size_t max_rows);
/* Ask before each row. When the table is full, notes that there was more. */
bool admin_table_has_space(struct admin_table *table);
void admin_table_text(struct admin_table *table, const char *text);
/* A cell with no value. */
void admin_table_nothing(struct admin_table *table);
/* Adds a list with room for `most` names, to be filled by admin_table_name. */
void admin_table_names(struct admin_table *table, size_t most);
void admin_table_name(struct admin_table *table, const char *name);
void admin_table_number(struct admin_table *table, uint64_t number);
void admin_table_flag(struct admin_table *table, bool flag);
void admin_table_time(struct admin_table *table, int64_t unix_s);
void admin_table_range(struct admin_table *table, const uint8_t address[16], unsigned bits);

/* Sets the reply's error. */
void admin_fail(struct arena *arena, Meadow__AdminReply *reply, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
