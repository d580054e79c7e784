/* A view as JSON, for `meadow --json` and HTTP. */
#ifndef MEADOW_VIEW_JSON_H
#define MEADOW_VIEW_JSON_H

#include "view.h"

#include <jansson.h>

/* Each takes a view that came from view_read, and returns a new reference. */

/* The list of blocks as the author wrote it, but with names filled in and no field that is empty or
 * plain. An item always has `text`. */
json_t *view_json_blocks(const Meadow__View *view, const struct view_seats *seats);
/* One number for each seat, or an empty list. A whole number has no fraction. */
json_t *view_json_scores(const Meadow__View *view);
/* JSON's null if it has none, or if that is not JSON. */
json_t *view_json_data(const Meadow__View *view);

#endif
