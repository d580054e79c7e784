/* A view as plain text, for readers that have no colours or shapes. */
#ifndef MEADOW_VIEW_TEXT_H
#define MEADOW_VIEW_TEXT_H

#include "view.h"

/* Appends whole lines for a view that came from view_read, and leaves `out` a string. Names and
 * padding can make the text far longer than the view, so lines past `max_bytes` become "...". */
void view_print(struct buffer *out, const Meadow__View *view, const struct view_seats *seats,
                size_t max_bytes);

#endif
