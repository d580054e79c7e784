/* Statements go down a pipeline, and the driver waits only when an answer is wanted. Any error
 * drops the connection, which rolls back, and the next transaction makes a new one. */
#include "sql.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 24, MAX_UNREAD_RESULTS = 256, BINARY = 1 };
/* How long the server may be silent. */
enum { HURRIED_S = 1, CONNECTING_S = 5, WORKING_S = 30, UPGRADING_S = 3600 };
enum { OID_BYTEA = 17, OID_INT8 = 20, OID_TEXT = 25, OID_FLOAT8 = 701 };
static const char INSUFFICIENT_PRIVILEGE[] = "42501";

struct postgres {
    struct sql sql;
    char *uri;
    uint32_t lease_ms;
    bool writable;
    int patience_s;
    PGconn *connection;
    size_t unread;
    PGresult *result; /* Of the last statement, once it has been read. */
    int row;
};

/* libpq gives a line for each host that it tried, and indents its advice. It never gives the
 * password. */
static void fail(struct postgres *self, enum store_status status, const char *message) {
    char causes[STORE_PROBLEM_SIZE] = "";
    for (const char *line = message; *line; line += strspn(line, "\n")) {
        size_t used = strlen(causes), length = strcspn(line, "\n");
        if (*line != '\t')
            snprintf(causes + used, sizeof causes - used, "%s%.*s", used ? "; " : "", (int)length,
                     line);
        line += length;
    }
    sql_fail(&self->sql, status, "PostgreSQL: %s", causes);
}

static bool check(struct postgres *self, bool worked) {
    if (!worked) fail(self, STORE_RETRY, PQerrorMessage(self->connection));
    return worked;
}

/* Connection trouble, conflicts, lack of resources, shutdowns and time-outs can all pass. */
static bool can_pass(const char *state) {
    static const char *const classes[] = {"08", "23505", "25", "40", "53", "55", "57"};
    for (size_t i = 0; state && i < COUNT_OF(classes); i++)
        if (strncmp(state, classes[i], strlen(classes[i])) == 0) return true;
    return state == NULL;
}

static bool check_result(struct postgres *self, const PGresult *result) {
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return true;
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (message && state && self->writable && strcmp(state, INSUFFICIENT_PRIVILEGE) == 0)
        sql_fail(&self->sql, STORE_FATAL,
                 "PostgreSQL: %s; the user must own Meadow's tables, and needs GRANT CREATE ON"
                 " SCHEMA public unless it owns the database",
                 message);
    else
        fail(self, can_pass(state) ? STORE_RETRY : STORE_FATAL,
             message ? message : PQerrorMessage(self->connection));
    return false;
}

static bool await_result(struct postgres *self) {
    int patience_s = self->sql.hurried ? HURRIED_S : self->patience_s;
    for (;;) {
        int unsent = PQflush(self->connection);
        if (!check(self, unsent >= 0)) return false;
        if (!unsent && !PQisBusy(self->connection)) return true;
        struct pollfd socket = {PQsocket(self->connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        if (poll(&socket, 1, patience_s * 1000) == 0) {
            sql_fail(&self->sql, STORE_RETRY, "PostgreSQL: no answer for %d seconds", patience_s);
            return false;
        }
        if (!check(self, PQconsumeInput(self->connection))) return false;
    }
}

/* A sync, and not just a flush, because only a sync starts the server's idle-transaction timer. */
static bool read_results(struct postgres *self) {
    if (!self->unread) return self->result != NULL;
    self->unread = 0;
    if (!check(self, PQpipelineSync(self->connection))) return false;
    while (await_result(self)) {
        PGresult *result = PQgetResult(self->connection);
        if (!result) {
            if (check(self, PQstatus(self->connection) == CONNECTION_OK)) continue;
            break;
        }
        if (PQresultStatus(result) == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return true;
        }
        PQclear(self->result);
        self->result = result;
        if (!check_result(self, result)) break;
    }
    return false;
}

static bool prepare(struct postgres *self, const char *text, const struct sql_value *values,
                    size_t count, char name[16]) {
    static const Oid oids[] = {[SQL_TYPE_INT] = OID_INT8,
                               [SQL_TYPE_REAL] = OID_FLOAT8,
                               [SQL_TYPE_TEXT] = OID_TEXT,
                               [SQL_TYPE_BLOB] = OID_BYTEA};
    size_t index = sql_find_prepared(&self->sql, text);
    snprintf(name, 16, "s%zu", index);
    if (index < self->sql.prepared_count) return true;
    self->sql.prepared[self->sql.prepared_count++] = text;
    Oid types[MAX_PARAMETERS];
    for (size_t i = 0; i < count; i++) types[i] = oids[values[i].type];
    char *dialect = memcpy(allocate(strlen(text) + 1), text, strlen(text) + 1);
    for (char *mark = dialect; (mark = strchr(mark, '?'));) *mark = '$';
    bool sent = PQsendPrepare(self->connection, name, dialect, (int)count, types);
    free(dialect);
    return check(self, sent);
}

static void run(struct sql *sql, const char *text, const struct sql_value *values, size_t count) {
    struct postgres *self = (struct postgres *)sql;
    assert(count <= MAX_PARAMETERS);
    char name[16];
    if (self->unread >= MAX_UNREAD_RESULTS && !read_results(self)) return;
    if (!prepare(self, text, values, count, name)) return;
    uint64_t numbers[MAX_PARAMETERS];
    const char *data[MAX_PARAMETERS];
    int sizes[MAX_PARAMETERS], formats[MAX_PARAMETERS];
    for (size_t i = 0; i < count; i++) {
        bool number = values[i].type == SQL_TYPE_INT || values[i].type == SQL_TYPE_REAL;
        numbers[i] = htobe64((uint64_t)values[i].integer); /* A real shares its bits. */
        data[i] = number ? (const char *)&numbers[i] : (const char *)values[i].bytes.data;
        sizes[i] = (int)(number ? sizeof *numbers : values[i].bytes.size);
        formats[i] = BINARY;
    }
    self->unread++;
    self->row = -1;
    check(self,
          PQsendQueryPrepared(self->connection, name, (int)count, data, sizes, formats, BINARY));
}

static bool next_row(struct sql *sql) {
    struct postgres *self = (struct postgres *)sql;
    return read_results(self) && ++self->row < PQntuples(self->result);
}

static struct sql_value column(struct sql *sql, int index, enum sql_type type) {
    struct postgres *self = (struct postgres *)sql;
    const uint8_t *data = (const uint8_t *)PQgetvalue(self->result, self->row, index);
    size_t size = (size_t)PQgetlength(self->result, self->row, index);
    if (type != SQL_TYPE_INT && type != SQL_TYPE_REAL) return sql_blob(data, size);
    uint64_t bits = size && data[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++) bits = bits << 8 | data[i];
    return (struct sql_value){type, .integer = (int64_t)bits};
}

static int64_t changes(struct sql *sql) {
    struct postgres *self = (struct postgres *)sql;
    return read_results(self) ? strtoll(PQcmdTuples(self->result), NULL, 10) : 0;
}

static void disconnect(struct postgres *self) {
    PQclear(self->result);
    PQfinish(self->connection);
    self->result = NULL;
    self->connection = NULL;
    self->unread = self->sql.prepared_count = 0;
}

static void ignore_notice(void *context, const char *message) {
    (void)context, (void)message;
}

/* Runs statements that each end with a semicolon, for a pipeline takes only one at a time. */
static bool execute(struct postgres *self, const char *script, int patience_s) {
    for (const char *stop; self->sql.status == STORE_OK && (stop = strchr(script, ';'));
         script = stop + 1) {
        size_t length = (size_t)(stop - script);
        char *statement = memcpy(allocate(length + 1), script, length);
        self->unread++;
        check(self,
              PQsendQueryParams(self->connection, statement, 0, NULL, NULL, NULL, NULL, BINARY));
        free(statement);
    }
    self->patience_s = patience_s;
    bool done = self->sql.status == STORE_OK && read_results(self);
    self->patience_s = WORKING_S;
    return done;
}

/* What a session sets, no later change to the server's defaults can undo. The time-outs keep a
 * frozen node from holding locks for longer than its lease. Text is stored as it is given. */
static bool connect_to_server(struct postgres *self) {
    const char *keys[] = {"connect_timeout", "fallback_application_name", "target_session_attrs",
                          "dbname", NULL};
    const char *values[] = {"5", "meadowd", self->writable ? "read-write" : "any", self->uri, NULL};
    self->connection = PQconnectdbParams(keys, values, true);
    if (!check(self, PQstatus(self->connection) == CONNECTION_OK)) return false;
    PQsetNoticeProcessor(self->connection, ignore_notice, NULL);
    if (!check(self,
               PQenterPipelineMode(self->connection) && !PQsetnonblocking(self->connection, 1)))
        return false;
    char script[1024];
    snprintf(script, sizeof script,
             "SET lock_timeout = %u; SET idle_in_transaction_session_timeout = %u;"
             "SET statement_timeout = 0; SET default_transaction_isolation = '%s';"
             "SELECT set_config('client_encoding', current_setting('server_encoding'), false),"
             " set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
             " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false);",
             self->lease_ms, self->lease_ms * 3 / 4,
             self->writable ? "read committed" : "repeatable read");
    return execute(self, script, CONNECTING_S);
}

static void begin(struct sql *sql) {
    struct postgres *self = (struct postgres *)sql;
    if ((self->connection || connect_to_server(self)) && !sql->is_single) sql_run(sql, "BEGIN");
}

static void end(struct sql *sql) {
    struct postgres *self = (struct postgres *)sql;
    if (sql->is_single) {
        sql->commit_unknown = sql->status != STORE_OK || !read_results(self);
    } else if (sql->status == STORE_OK) {
        sql_run(sql, "COMMIT");
        sql->commit_unknown = sql->status != STORE_OK || !read_results(self);
    }
    if (sql->status != STORE_OK) disconnect(self);
}

static void close_database(struct sql *sql) {
    struct postgres *self = (struct postgres *)sql;
    disconnect(self);
    free(self->uri);
    free(self);
}

/* SQL_ASCII is no encoding at all, and keeps any bytes. So does an encoding of single bytes, in
 * which 0.1.0 may have made its tables, but other programs would misread the text. */
static void check_encoding(struct postgres *self, bool is_new) {
    struct sql *sql = &self->sql;
    sql_run(sql, "SELECT pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding()))");
    bool keeps_bytes = sql_next_int(sql) == 1;
    if (sql->status != STORE_OK || (keeps_bytes && !is_new)) return;
    const char *encoding = PQparameterStatus(self->connection, "server_encoding");
    if (encoding && strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0)
        sql_fail(sql, STORE_FATAL,
                 "its encoding is %s, and Meadow needs UTF-8; make one with `createdb --encoding"
                 " UTF8 --template template0`",
                 encoding);
}

/* The lock makes nodes that start together take turns, so that only the first runs the steps. */
static int64_t read_version(struct sql *sql) {
    if (((struct postgres *)sql)->writable)
        execute(
            (struct postgres *)sql,
            "SET LOCAL lock_timeout = '25s'; SET LOCAL idle_in_transaction_session_timeout = '20s';"
            "SELECT pg_advisory_xact_lock(" POSTGRES_LOCK_KEY ");"
            "CREATE TABLE IF NOT EXISTS meadow_schema (version BIGINT NOT NULL);",
            WORKING_S);
    sql_run(sql, "SELECT version FROM meadow_schema");
    int64_t version = sql_next_int(sql);
    check_encoding((struct postgres *)sql, version == 0);
    return version;
}

/* A step that indexes a large table is silent for as long as that takes. */
static void upgrade(struct sql *sql, const char *script, int64_t version) {
    execute((struct postgres *)sql, script, version > 1 ? UPGRADING_S : WORKING_S);
    sql_run(sql, "DELETE FROM meadow_schema");
    SQL_RUN(sql, "INSERT INTO meadow_schema (version) VALUES (?1)", sql_int(version));
}

static const struct sql_driver driver = {SQL_POSTGRES, run, next_row,     column,  changes,
                                         begin,        end, read_version, upgrade, close_database,
                                         NULL};

/* A bare `/` or `@` in a password puts part of it in the port or the host. */
static bool is_misread(const PQconninfoOption *option) {
    if (!option->val || !*option->val) return false;
    if (strcmp(option->keyword, "port") == 0)
        return option->val[strspn(option->val, "0123456789, ")];
    return strcmp(option->keyword, "host") == 0 && *option->val != '/' &&
           strchr(option->val + 1, '@');
}

/* libpq's own message for a malformed URI would quote it, password and all. */
static bool check_uri(struct postgres *self) {
    PQconninfoOption *options = PQconninfoParse(self->uri, NULL);
    bool sound = options != NULL;
    for (const PQconninfoOption *option = options; sound && option->keyword; option++)
        sound = !is_misread(option);
    PQconninfoFree(options);
    if (!sound)
        fail(self, STORE_FATAL,
             "the URI is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with the"
             " password percent-encoded");
    return sound;
}

/* Only reads. */
static void inspect(struct sql *sql, const struct schema *schema) {
    sql_begin(sql);
    sql_run(sql, "SELECT count(to_regclass('meadow_schema'))");
    if (!sql_next_int(sql) && sql->status == STORE_OK)
        sql_fail(sql, STORE_FATAL, "no Meadow server has used it");
    sql_run(sql, "SELECT version FROM meadow_schema");
    schema_refuse_newer(sql, schema, sql_next_int(sql));
    sql_end(sql);
}

struct sql *sql_open_postgres(const char *uri, bool writable, uint32_t lease_ms,
                              const struct schema *schema, char problem[STORE_PROBLEM_SIZE]) {
    struct postgres *self = allocate(sizeof *self);
    self->sql.driver = &driver;
    self->uri = memcpy(allocate(strlen(uri) + 1), uri, strlen(uri) + 1);
    self->writable = writable;
    self->lease_ms = lease_ms;
    if (check_uri(self)) (writable ? schema_upgrade : inspect)(&self->sql, schema);
    return sql_opened(&self->sql, problem);
}
