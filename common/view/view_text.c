#include "view_text.h"

#include <string.h>
#include <utf8proc.h>

enum { WRAP_COLUMNS = 72, TABLE_SIDE = VIEW_MAX_GRID_SIDE + 1 };

struct printer {
    struct buffer *out;
    const struct view_seats *seats;
    struct arena texts;
};

/* A grid with its labels, which are row 0 and column 0. An absent cell is NULL. */
struct table {
    const char *cells[TABLE_SIDE][TABLE_SIDE];
    size_t widths[TABLE_SIDE];
};

static size_t width_of(const char *text) {
    size_t width = 0;
    for (utf8proc_int32_t c; *text;) {
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &c);
        width += size > 0 ? (size_t)utf8proc_charwidth(c) : 1;
        text += size > 0 ? size : 1;
    }
    return width;
}

static const char *spelled(struct printer *printer, const char *text, Meadow__ViewShape shape) {
    bool boxed =
        shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_CARD || shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_DIE;
    if (!boxed && !strchr(text, '@')) return text;
    struct buffer spelling = {0};
    if (boxed) buffer_print(&spelling, "[");
    view_print_named(&spelling, text, printer->seats);
    if (boxed) buffer_print(&spelling, "]");
    const char *kept = arena_text(&printer->texts, (char *)spelling.data);
    buffer_free(&spelling);
    return kept;
}

static void end_line(struct buffer *out) {
    while (out->size && out->data[out->size - 1] == ' ') out->size--;
    buffer_print(out, "\n");
}

/* `column` is how much of the line is already taken. */
static void print_row(struct printer *printer, const Meadow__ViewRow *row, size_t column) {
    for (size_t i = 0; i < row->n_items; i++) {
        const char *text = spelled(printer, row->items[i]->text, row->items[i]->shape);
        size_t width = width_of(text);
        if (i > 0 && column + width > WRAP_COLUMNS) {
            end_line(printer->out);
            column = 0;
        }
        buffer_print(printer->out, "%s ", text);
        column += width + 1;
    }
    end_line(printer->out);
}

static void set_cell(struct table *table, size_t row, size_t column, const char *text) {
    size_t width = width_of(text);
    table->cells[row][column] = text;
    if (width > table->widths[column]) table->widths[column] = width;
}

static void print_table_row(struct buffer *out, const struct table *table, size_t row) {
    for (size_t column = table->widths[0] ? 0 : 1; column < TABLE_SIDE; column++) {
        const char *text = table->cells[row][column] ? table->cells[row][column] : "";
        size_t padding = table->widths[column] - width_of(text), length = strlen(text);
        char *cell = memset(buffer_extend(out, padding + length + 1), ' ', padding + length + 1);
        memcpy(cell + padding, text, length); // NOLINT(bugprone-not-null-terminated-result)
    }
    end_line(out);
}

static void print_grid(struct printer *printer, const Meadow__ViewGrid *grid) {
    struct table table = {0};
    for (size_t i = 0; i < grid->n_column_labels; i++)
        set_cell(&table, 0, i + 1, spelled(printer, grid->column_labels[i], 0));
    for (size_t i = 0; i < grid->n_row_labels; i++)
        set_cell(&table, i + 1, 0, spelled(printer, grid->row_labels[i], 0));
    for (size_t row = 0; row < grid->n_rows; row++)
        for (size_t column = 0; column < grid->rows[row]->n_items; column++) {
            const Meadow__ViewItem *item = grid->rows[row]->items[column];
            set_cell(&table, row + 1, column + 1, spelled(printer, item->text, item->shape));
        }
    for (size_t row = grid->n_column_labels ? 0 : 1; row <= grid->n_rows; row++)
        print_table_row(printer->out, &table, row);
}

static void print_block(struct printer *printer, const Meadow__ViewBlock *block) {
    const char *title = spelled(printer, block->title, 0);
    switch (block->kind_case) {
    case MEADOW__VIEW_BLOCK__KIND_TEXT:
        if (*title) buffer_print(printer->out, "%s: ", title);
        view_print_named(printer->out, block->text, printer->seats);
        end_line(printer->out);
        break;
    case MEADOW__VIEW_BLOCK__KIND_ROW:
        if (*title) buffer_print(printer->out, "%s: ", title);
        print_row(printer, block->row, *title ? width_of(title) + 2 : 0);
        break;
    case MEADOW__VIEW_BLOCK__KIND_GRID:
        if (*title) buffer_print(printer->out, "%s:\n", title);
        print_grid(printer, block->grid);
        break;
    default:
        break;
    }
}

static void cut_lines(struct buffer *out, size_t start, size_t max_bytes) {
    static const char sign[] = "...\n";
    if (out->size - start <= max_bytes) return;
    out->size = start + (max_bytes > strlen(sign) ? max_bytes - strlen(sign) : 0);
    while (out->size > start && out->data[out->size - 1] != '\n') out->size--;
    buffer_print(out, "%s", max_bytes < strlen(sign) ? "" : sign);
}

void view_print(struct buffer *out, const Meadow__View *view, const struct view_seats *seats,
                size_t max_bytes) {
    size_t start = out->size;
    struct printer printer = {.out = out, .seats = seats};
    buffer_print(out, "%s", "");
    for (size_t i = 0; i < view->n_blocks; i++) print_block(&printer, view->blocks[i]);
    size_t scores = view->n_scores < seats->count ? view->n_scores : seats->count;
    for (size_t seat = 0; seat < scores; seat++)
        buffer_print(out, "%s %s %.15g", seat ? "," : "Scores:", seats->names[seat],
                     view->scores[seat]);
    if (scores) end_line(out);
    cut_lines(out, start, max_bytes);
    arena_free(&printer.texts);
}
