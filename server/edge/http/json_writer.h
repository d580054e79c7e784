/* Writes an object with long lists in it, an item at a time. All of a replay's positions would
 * take milliseconds, and every move would wait for them. */
#ifndef MEADOW_HTTP_JSON_WRITER_H
#define MEADOW_HTTP_JSON_WRITER_H

#include "findings.h"

#include <jansson.h>

enum { JSON_MAX_LISTS = 4 };

struct json_list {
    const char *name;
    json_t *(*item)(const struct findings *found, size_t index);
    size_t next, end; /* The indexes of the items that are still to come. */
};

struct json_writer {
    json_t *fields;                         /* Owned: the others, of which there is at least one. */
    struct json_list lists[JSON_MAX_LISTS]; /* Up to the first without a name. */
    /* The rest starts zeroed. */
    size_t begun; /* How many of the lists. */
    struct buffer text;
};

/* Returns whether `text` is whole. An item that cannot be written is left out. */
bool json_writer_step(struct json_writer *writer, const struct findings *found);
void json_writer_free(struct json_writer *writer);

#endif
