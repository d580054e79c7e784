/* What the tables have in common. Their operations are written once, for every database, and run
 * inside a transaction that their caller has begun. */
#ifndef MEADOW_WORK_H
#define MEADOW_WORK_H

#include "batch.h"
#include "sql.h"

extern const struct schema schema_current;

/* What an operation works in. */
struct work {
    struct sql *sql;
    struct batch *batch;
    struct arena *arena;
    uint32_t node; /* 0 on a server that is alone. */
};

/* The key at `index` that a page in falling order starts below. */
static inline struct sql_value cursor_below(const struct cursor *cursor, size_t index) {
    return sql_int(cursor->set ? cursor->keys[index] : INT64_MAX);
}

#endif
