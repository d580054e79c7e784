#include "sql.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct sql_value sql_int(int64_t integer) {
    return (struct sql_value){SQL_TYPE_INT, .integer = integer};
}

struct sql_value sql_id(uint64_t id) {
    return sql_int((int64_t)id);
}

struct sql_value sql_real(double real) {
    return (struct sql_value){SQL_TYPE_REAL, .real = real};
}

struct sql_value sql_text(const char *text) {
    return (struct sql_value){SQL_TYPE_TEXT, .bytes = {(uint8_t *)text, strlen(text)}};
}

struct sql_value sql_blob(const void *data, size_t size) {
    /* Both databases would take a NULL pointer for SQL's NULL. */
    return (struct sql_value){SQL_TYPE_BLOB, .bytes = {(uint8_t *)(size ? data : ""), size}};
}

static void begin(struct sql *sql, bool is_single) {
    sql->status = STORE_OK;
    sql->commit_unknown = false;
    sql->is_single = is_single;
    sql->driver->begin(sql);
}

void sql_begin(struct sql *sql) {
    begin(sql, false);
}

void sql_begin_single(struct sql *sql) {
    begin(sql, true);
}

enum store_status sql_end(struct sql *sql) {
    sql->driver->end(sql);
    return sql->status;
}

void sql_run_with(struct sql *sql, const char *text, const struct sql_value *values, size_t count) {
    if (sql->status == STORE_OK) sql->driver->run(sql, text, values, count);
}

void sql_run(struct sql *sql, const char *text) {
    sql_run_with(sql, text, NULL, 0);
}

bool sql_row(struct sql *sql) {
    return sql->status == STORE_OK && sql->driver->next_row(sql);
}

int64_t sql_changes(struct sql *sql) {
    return sql->status == STORE_OK ? sql->driver->changes(sql) : 0;
}

int64_t sql_get_int(struct sql *sql, int column) {
    return sql->driver->column(sql, column, SQL_TYPE_INT).integer;
}

int64_t sql_next_int(struct sql *sql) {
    return sql_row(sql) ? sql_get_int(sql, 0) : 0;
}

double sql_get_real(struct sql *sql, int column) {
    return sql->driver->column(sql, column, SQL_TYPE_REAL).real;
}

struct bytes sql_get_blob(struct sql *sql, int column) {
    return sql->driver->column(sql, column, SQL_TYPE_BLOB).bytes;
}

struct bytes sql_copy_blob(struct sql *sql, int column, struct arena *arena) {
    struct bytes stored = sql_get_blob(sql, column);
    struct bytes copy = {arena_take(arena, stored.size + 1), stored.size};
    if (stored.size) memcpy(copy.data, stored.data, stored.size);
    return copy;
}

char *sql_copy_text(struct sql *sql, int column, struct arena *arena) {
    return (char *)sql_copy_blob(sql, column, arena).data;
}

void sql_fail(struct sql *sql, enum store_status status, const char *format, ...) {
    if (sql->status >= status) return;
    sql->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql->problem, sizeof sql->problem, format, arguments);
    va_end(arguments);
}

size_t sql_find_prepared(const struct sql *sql, const char *text) {
    size_t index = 0;
    while (index < sql->prepared_count && sql->prepared[index] != text) index++;
    assert(index < SQL_MAX_STATEMENTS);
    return index;
}

struct sql *sql_opened(struct sql *sql, char problem[STORE_PROBLEM_SIZE]) {
    if (sql->status == STORE_OK) return sql;
    memcpy(problem, sql->problem, STORE_PROBLEM_SIZE);
    sql->status = STORE_FATAL;
    sql->driver->close(sql);
    return NULL;
}

void schema_refuse_newer(struct sql *sql, const struct schema *schema, int64_t version) {
    if (version > schema->version)
        sql_fail(sql, STORE_FATAL,
                 "it has schema version %lld, from a newer Meadow; this one knows version %lld",
                 (long long)version, (long long)schema->version);
}

void schema_upgrade(struct sql *sql, const struct schema *schema) {
    sql_begin(sql);
    int64_t found = sql->driver->version(sql);
    if (found < 0) sql_fail(sql, STORE_FATAL, "its schema version is damaged");
    schema_refuse_newer(sql, schema, found);
    for (int64_t version = found; version < schema->version && sql->status == STORE_OK; version++)
        sql->driver->upgrade(sql, schema->steps[version].scripts[sql->driver->dialect],
                             version + 1);
    sql_end(sql);
}
