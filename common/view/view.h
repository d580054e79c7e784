/* A view as proto/view.proto has it: its limits, its words, and reading one off the wire. */
#ifndef MEADOW_VIEW_H
#define MEADOW_VIEW_H

#include "arena.h"
#include "view.pb-c.h"

enum {
    VIEW_MAX_BYTES = 48 * 1024, /* Encoded, and shared with a seat's moves. */
    VIEW_MAX_SEATS = 8,
    VIEW_MAX_BLOCKS = 64,
    VIEW_MAX_GRID_SIDE = 32,
    VIEW_MAX_ITEMS = 4096, /* In all of its blocks. */
    VIEW_MAX_TEXT_BYTES = 4096,
    VIEW_MAX_LABEL_BYTES = 128, /* Also for a title. */
    VIEW_MAX_ITEM_BYTES = 64,   /* Also for the label of a row or column. */
    VIEW_MAX_MOVE_BYTES = 64,   /* Also for a pick. */
};

/* The words for ViewColour, ViewShape and ViewMark, by value. Each list ends with NULL. */
extern const char *const view_colours[], *const view_shapes[], *const view_marks[];

/* Decodes bytes that cannot be trusted. Texts come back safe for a terminal and cut to their
 * limits, and a colour, shape or mark is in its list. Labels and rows may still differ in number
 * from what the grid needs, and `data` need not be JSON. NULL if the bytes are not a view, or hold
 * more of something than the limits allow. */
Meadow__View *view_read(struct arena *arena, const uint8_t *data, size_t size);

/* The names that `@1`, `@2` and so on stand for. None is NULL. */
struct view_seats {
    const char *names[VIEW_MAX_SEATS];
    size_t count;
};

/* Appends a text from a view or a game's log, with the names filled in. */
void view_print_named(struct buffer *out, const char *text, const struct view_seats *seats);

#endif
