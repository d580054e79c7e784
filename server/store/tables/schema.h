/* The tables, as the steps that build them. A database's version is how many steps it has had, so
 * making a new database and upgrading an old one are the same thing. Private to this folder. */
#ifndef MEADOW_SCHEMA_H
#define MEADOW_SCHEMA_H

#include "sql.h"

struct schema_step {
    /* Each statement ends with a semicolon, and holds no other. */
    const char *scripts[SQL_DIALECT_COUNT];
};

struct schema {
    const struct schema_step *steps;
    int64_t version;
};

extern const struct schema schema_current;

/* Runs the steps that the database lacks, all or none. Fails if it is newer than `schema`. */
void schema_upgrade(struct sql *sql, const struct schema *schema);
void schema_refuse_newer(struct sql *sql, const struct schema *schema, int64_t version);

#endif
