/* Checks what `view` returned, and encodes it as a View of proto/view.proto. */
#ifndef MEADOW_VIEW_WRITER_H
#define MEADOW_VIEW_WRITER_H

#include "script_limits.h"
#include "values.h"

#include <jansson.h>

/* Set the first three fields and zero the rest. Call view_writer_end however the run ends. */
struct view_writer {
    struct buffer *out;
    int players;
    size_t move_bytes; /* What the viewer's moves take of the space that they share. */
    size_t items;
    json_t *data;
};

/* Replaces the contents of `out`. */
void view_write(struct view_writer *writer, const struct value *view);
void view_writer_end(struct view_writer *writer);

/* Reads only the scores. False if the view has none. */
bool view_read_scores(const struct value *view, int players, double scores[]);
/* From a view that was written here: rounded, as records keep them, and 0 if it has none. */
void view_find_scores(const struct buffer *view, int32_t scores[SCRIPT_MAX_PLAYERS]);

#endif
