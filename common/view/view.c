#include "view.h"

#include "text.h"

#include <math.h>
#include <string.h>

const char *const view_colours[] = {"plain",   "red",   "blue",  "green", "yellow",
                                    "magenta", "white", "black", "cyan",  NULL};
const char *const view_shapes[] = {"plain", "disc", "card", "die", NULL};
const char *const view_marks[] = {"none", "last", "removed", "scored", NULL};

static void clean_line(char *text, size_t max_bytes) {
    /* An absent text is a constant, which must not be written to. */
    if (*text) text_clean(text, max_bytes + 1, text, strlen(text));
}

static char *cleaned_lines(struct arena *arena, const char *text) {
    char *lines = arena_take(arena, strnlen(text, VIEW_MAX_TEXT_BYTES) + 1);
    for (size_t used = 0;; text++) {
        size_t length = strcspn(text, "\n");
        used += strlen(text_clean(lines + used, VIEW_MAX_TEXT_BYTES + 1 - used, text, length));
        text += length;
        if (!*text || used == VIEW_MAX_TEXT_BYTES) return lines;
        lines[used++] = '\n';
    }
}

static void clean_row(Meadow__ViewRow *row, size_t *items) {
    *items += row->n_items;
    for (size_t i = 0; i < row->n_items; i++) {
        Meadow__ViewItem *item = row->items[i];
        clean_line(item->text, VIEW_MAX_ITEM_BYTES);
        clean_line(item->label, VIEW_MAX_LABEL_BYTES);
        clean_line(item->pick, VIEW_MAX_MOVE_BYTES);
        if ((size_t)item->colour >= COUNT_OF(view_colours) - 1) item->colour = 0;
        if ((size_t)item->shape >= COUNT_OF(view_shapes) - 1) item->shape = 0;
        if ((size_t)item->mark >= COUNT_OF(view_marks) - 1) item->mark = 0;
    }
}

static bool clean_labels(char **labels, size_t count) {
    for (size_t i = 0; i < count; i++) clean_line(labels[i], VIEW_MAX_ITEM_BYTES);
    return count <= VIEW_MAX_GRID_SIDE;
}

static bool clean_grid(Meadow__ViewGrid *grid, size_t *items) {
    for (size_t i = 0; i < grid->n_rows; i++) {
        if (grid->rows[i]->n_items > VIEW_MAX_GRID_SIDE) return false;
        clean_row(grid->rows[i], items);
    }
    return grid->n_rows <= VIEW_MAX_GRID_SIDE &&
           clean_labels(grid->row_labels, grid->n_row_labels) &&
           clean_labels(grid->column_labels, grid->n_column_labels);
}

Meadow__View *view_read(struct arena *arena, const uint8_t *data, size_t size) {
    if (size > VIEW_MAX_BYTES) return NULL;
    Meadow__View *view = arena_decode(arena, &meadow__view__descriptor, data, size);
    if (!view || view->n_blocks > VIEW_MAX_BLOCKS || view->n_scores > VIEW_MAX_SEATS) return NULL;
    for (size_t seat = 0; seat < view->n_scores; seat++)
        if (!isfinite(view->scores[seat])) return NULL;
    clean_line(view->data, VIEW_MAX_BYTES);
    size_t items = 0;
    for (size_t i = 0; i < view->n_blocks; i++) {
        Meadow__ViewBlock *block = view->blocks[i];
        clean_line(block->title, VIEW_MAX_LABEL_BYTES);
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_TEXT)
            block->text = cleaned_lines(arena, block->text);
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW) clean_row(block->row, &items);
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_GRID && !clean_grid(block->grid, &items))
            return NULL;
    }
    return items <= VIEW_MAX_ITEMS ? view : NULL;
}

/* The name that a text starting with '@' stands for, or NULL. */
static const char *name_at(const char *text, const struct view_seats *seats) {
    size_t seat = (size_t)(text[1] - '1');
    return seat < seats->count && (text[2] < '0' || text[2] > '9') ? seats->names[seat] : NULL;
}

void view_print_named(struct buffer *out, const char *text, const struct view_seats *seats) {
    for (const char *sign; (sign = strchr(text, '@')) != NULL;) {
        const char *name = name_at(sign, seats);
        buffer_print(out, "%.*s%s", (int)(sign - text), text, name ? name : "@");
        text = sign + (name ? 2 : 1);
    }
    buffer_print(out, "%s", text);
}
