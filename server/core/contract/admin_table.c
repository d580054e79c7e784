#include "admin_table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_ERROR_BYTES = 1200 };

struct admin_table admin_table_start(struct arena *arena, Meadow__AdminReply *reply,
                                     const char *const *columns, size_t max_rows) {
    reply->columns = (char **)columns;
    while (columns[reply->n_columns]) reply->n_columns++;
    struct admin_table table = {arena, reply, max_rows * reply->n_columns};
    reply->cells = arena_take(arena, table.max_cells * sizeof *reply->cells);
    return table;
}

bool admin_table_has_space(struct admin_table *table) {
    table->reply->more = table->reply->n_cells == table->max_cells;
    return !table->reply->more;
}

static Meadow__AdminCell *add(struct admin_table *table, Meadow__AdminCell__KindCase kind) {
    assert(table->reply->n_cells < table->max_cells);
    Meadow__AdminCell *cell = arena_message(table->arena, &meadow__admin_cell__descriptor);
    cell->kind_case = kind;
    return table->reply->cells[table->reply->n_cells++] = cell;
}

void admin_table_text(struct admin_table *table, const char *text) {
    add(table, MEADOW__ADMIN_CELL__KIND_TEXT)->text = arena_text(table->arena, text);
}

void admin_table_nothing(struct admin_table *table) {
    add(table, MEADOW__ADMIN_CELL__KIND__NOT_SET);
}

void admin_table_names(struct admin_table *table, size_t most) {
    Meadow__AdminNames *list = arena_message(table->arena, &meadow__admin_names__descriptor);
    list->names = arena_take(table->arena, most * sizeof *list->names);
    add(table, MEADOW__ADMIN_CELL__KIND_NAMES)->names = list;
}

void admin_table_name(struct admin_table *table, const char *name) {
    Meadow__AdminNames *list = table->reply->cells[table->reply->n_cells - 1]->names;
    list->names[list->n_names++] = arena_text(table->arena, name);
}

void admin_table_number(struct admin_table *table, uint64_t number) {
    add(table, MEADOW__ADMIN_CELL__KIND_NUMBER)->number = number;
}

void admin_table_flag(struct admin_table *table, bool flag) {
    add(table, MEADOW__ADMIN_CELL__KIND_FLAG)->flag = flag;
}

void admin_table_time(struct admin_table *table, int64_t unix_s) {
    add(table, MEADOW__ADMIN_CELL__KIND_TIME_UNIX)->time_unix = unix_s;
}

void admin_table_range(struct admin_table *table, const uint8_t address[16], unsigned bits) {
    Meadow__AddressRange *range = arena_message(table->arena, &meadow__address_range__descriptor);
    range->address = (ProtobufCBinaryData){16, memcpy(arena_take(table->arena, 16), address, 16)};
    range->bits = bits;
    add(table, MEADOW__ADMIN_CELL__KIND_RANGE)->range = range;
}

void admin_fail(struct arena *arena, Meadow__AdminReply *reply, const char *format, ...) {
    reply->error = arena_take(arena, MAX_ERROR_BYTES);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply->error, MAX_ERROR_BYTES, format, arguments);
    va_end(arguments);
}
