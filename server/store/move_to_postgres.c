/* The tables and columns come from SQLite's catalogue, so a new one cannot be left behind. */
#include "move_to_postgres.h"

#include "cluster_tables.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_TABLES = 32, MAX_COLUMNS = 24, MAX_STATEMENT_BYTES = 1024 };

struct table {
    const char *name, *columns, *parameters;
    size_t width;
    enum sql_type types[MAX_COLUMNS];
};

/* A sum of the rows' hashes, so that their order does not matter. */
struct digest {
    uint64_t rows;
    uint8_t sum[crypto_generichash_BYTES];
};

struct move {
    struct sql *from, *to;
    struct arena texts; /* The drivers know statements by their addresses. */
    store_progress *progress;
    void *context;
    uint64_t rows;
};

__attribute__((format(printf, 2, 3))) static const char *compose(struct move *move,
                                                                 const char *format, ...) {
    char text[MAX_STATEMENT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return arena_text(&move->texts, text);
}

static enum sql_type type_named(const char *name) {
    if (strcmp(name, "TEXT") == 0) return SQL_TYPE_TEXT;
    if (strcmp(name, "BLOB") == 0) return SQL_TYPE_BLOB;
    return strcmp(name, "DOUBLE PRECISION") == 0 ? SQL_TYPE_REAL : SQL_TYPE_INT;
}

static struct table describe(struct move *move, const char *name) {
    struct table table = {.name = name, .columns = "", .parameters = ""};
    SQL_RUN(move->from, "SELECT name, type FROM pragma_table_info(?1)", sql_text(name));
    while (table.width < MAX_COLUMNS && sql_row(move->from)) {
        const char *comma = table.width ? ", " : "";
        table.types[table.width++] = type_named(sql_copy_text(move->from, 1, &move->texts));
        table.columns = compose(move, "%s%s%s", table.columns, comma,
                                sql_copy_text(move->from, 0, &move->texts));
        table.parameters = compose(move, "%s%s?%zu", table.parameters, comma, table.width);
    }
    return table;
}

static void read_row(struct sql *sql, const struct table *table, struct sql_value *values,
                     struct digest *digest) {
    crypto_generichash_state state;
    uint8_t hash[sizeof digest->sum];
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    for (size_t i = 0; i < table->width; i++) {
        values[i] = sql->driver->column(sql, (int)i, table->types[i]);
        values[i].type = table->types[i];
        bool number = values[i].type == SQL_TYPE_INT || values[i].type == SQL_TYPE_REAL;
        int64_t head = number ? values[i].integer : (int64_t)values[i].bytes.size;
        crypto_generichash_update(&state, (const uint8_t *)&head, sizeof head);
        if (!number) crypto_generichash_update(&state, values[i].bytes.data, values[i].bytes.size);
    }
    crypto_generichash_final(&state, hash, sizeof hash);
    sodium_add(digest->sum, hash, sizeof hash);
    digest->rows++;
}

static struct digest copy(struct move *move, const struct table *table) {
    struct digest digest = {0};
    struct sql_value values[MAX_COLUMNS];
    const char *insert = compose(move, "INSERT INTO %s (%s) VALUES (%s)", table->name,
                                 table->columns, table->parameters);
    sql_run(move->from, compose(move, "SELECT %s FROM %s", table->columns, table->name));
    while (move->to->status == STORE_OK && sql_row(move->from)) {
        read_row(move->from, table, values, &digest);
        sql_run_with(move->to, insert, values, table->width);
        move->progress(move->context, ++move->rows, 0);
    }
    return digest;
}

static struct digest read_back(struct move *move, const struct table *table) {
    struct digest digest = {0};
    struct sql_value values[MAX_COLUMNS];
    sql_run(move->to, compose(move, "DECLARE all_%s CURSOR FOR SELECT %s FROM %s", table->name,
                              table->columns, table->name));
    const char *fetch = compose(move, "FETCH 1000 FROM all_%s", table->name);
    for (uint64_t before = UINT64_MAX; before != digest.rows;) {
        before = digest.rows;
        sql_run(move->to, fetch);
        while (sql_row(move->to)) read_row(move->to, table, values, &digest);
        move->progress(move->context, move->rows, 0);
    }
    return digest;
}

static void copy_tables(struct move *move) {
    const char *names[MAX_TABLES];
    size_t count = 0;
    sql_run(move->from,
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'");
    while (count < MAX_TABLES && sql_row(move->from))
        names[count++] = sql_copy_text(move->from, 0, &move->texts);
    for (size_t i = 0; i < count; i++) {
        struct table table = describe(move, names[i]);
        struct digest sent = copy(move, &table), stored = read_back(move, &table);
        if (move->to->status == STORE_OK && memcmp(&sent, &stored, sizeof sent) != 0)
            sql_fail(move->to, STORE_FATAL, "the copy of the table %s differs from it", table.name);
    }
    /* An erased account's id must not be given out again. */
    sql_run(move->from, "SELECT seq FROM sqlite_sequence WHERE name = 'accounts'");
    if (sql_row(move->from))
        SQL_RUN(move->to, "SELECT setval(pg_get_serial_sequence('accounts', 'id'), ?1)",
                sql_int(sql_get_int(move->from, 0)));
}

bool store_move_to_postgres(struct store *from, struct store *to,
                            const uint8_t secret[BATCH_KEY_BYTES], store_progress *progress,
                            void *context, uint64_t *rows, char problem[STORE_PROBLEM_SIZE]) {
    struct move move = {
        .from = store_sql(from), .to = store_sql(to), .progress = progress, .context = context};
    sql_begin(move.from);
    sql_begin(move.to);
    if (!table_share_key(move.to, memcpy((uint8_t[BATCH_KEY_BYTES]){0}, secret, BATCH_KEY_BYTES)) &&
        move.to->status == STORE_OK)
        sql_fail(move.to, STORE_FATAL,
                 "a server has already used that database; give an empty one");
    if (move.from->driver->version(move.from) != schema_current.version)
        sql_fail(move.from, STORE_FATAL,
                 "an older Meadow wrote it; run this meadowd on it once first");
    sql_run(move.to, "DELETE FROM server");
    if (move.to->status == STORE_OK) copy_tables(&move);
    sql_end(move.from);
    if (move.from->status != STORE_OK) sql_fail(move.to, STORE_FATAL, "%s", move.from->problem);
    sql_end(move.to);
    arena_free(&move.texts);
    *rows = move.rows;
    memcpy(problem, move.to->problem, STORE_PROBLEM_SIZE);
    return move.to->status == STORE_OK;
}
