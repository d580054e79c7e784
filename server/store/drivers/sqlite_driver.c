#include "sql.h"
#include "sqlite_scrub.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    APPLICATION_ID = 0x4d454144, /* "MEAD" */
    /* Start-up must not grow with history, so a larger database gets only a spot check. */
    MAX_FULLY_CHECKED_PAGES = 8192,
    MAX_LOG_PAGES = 1000,
    BUSY_MS = 1000,
    /* Play waits while compaction does, so that waits for readers often and briefly. */
    COMPACTION_BUSY_MS = 10,
    MAX_BUSY_STEPS = 200,
};

struct sqlite {
    struct sql sql;
    sqlite3 *db;
    sqlite3_stmt *open;
    bool row_ahead, more_rows;
    sqlite3_stmt *statements[SQL_MAX_STATEMENTS]; /* Beside `sql.prepared`. */
    int log_pages;
    struct scrub scrub;
    int busy_steps;
};

/* `which` is the file control that gives the database's file, or the log's. */
static sqlite3_file *file_of(struct sqlite *self, int which) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(self->db, "main", which, &file);
    return file;
}

/* sqlite3_system_errno is not set by a commit or a checkpoint, so the file is asked. */
static int errno_of(struct sqlite *self, int code, int which) {
    int kind = code & 0xff, cause = 0;
    if (code != SQLITE_IOERR_WRITE && code != SQLITE_IOERR_FSYNC)
        return kind == SQLITE_IOERR || kind == SQLITE_CANTOPEN ? sqlite3_system_errno(self->db) : 0;
    sqlite3_file *file = file_of(self, which);
    if (file && file->pMethods) file->pMethods->xFileControl(file, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

/* Only a database that is busy or out of space is known to have rolled back cleanly. SQLite calls
 * it full for ENOSPC alone, and not even then if it is the log's index that cannot grow. After a
 * failed sync, the kernel may have dropped pages that it would still show us. */
static bool can_pass(int code, int cause) {
    return (code & 0xff) == SQLITE_FULL || (code & 0xff) == SQLITE_BUSY ||
           code == SQLITE_IOERR_SHMSIZE ||
           (code == SQLITE_IOERR_WRITE && (cause == EDQUOT || cause == EFBIG));
}

static bool check_file(struct sqlite *self, int code, int which) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return true;
    int cause = errno_of(self, code, which);
    bool has_details = sqlite3_extended_errcode(self->db) == code;
    sql_fail(&self->sql, can_pass(code, cause) ? STORE_RETRY : STORE_FATAL, "%s%s%s%s",
             has_details ? sqlite3_errmsg(self->db) : sqlite3_errstr(code),
             code == SQLITE_IOERR_FSYNC ? " in a sync" : "", cause ? ": " : "",
             cause ? strerror(cause) : "");
    return false;
}

static bool check(struct sqlite *self, int code) {
    return check_file(self, code, SQLITE_FCNTL_JOURNAL_POINTER);
}

static void finish_open(struct sqlite *self) {
    if (self->open) check(self, sqlite3_reset(self->open));
    self->open = NULL;
    self->row_ahead = self->more_rows = false;
}

static sqlite3_stmt *prepare(struct sqlite *self, const char *text) {
    size_t index = sql_find_prepared(&self->sql, text);
    sqlite3_stmt **statement = &self->statements[index];
    if (!*statement && check(self, sqlite3_prepare_v3(self->db, text, -1, SQLITE_PREPARE_PERSISTENT,
                                                      statement, NULL)))
        self->sql.prepared[self->sql.prepared_count++] = text;
    return *statement;
}

static int bind(sqlite3_stmt *statement, int index, const struct sql_value *value) {
    if (value->type == SQL_TYPE_INT) return sqlite3_bind_int64(statement, index, value->integer);
    if (value->type == SQL_TYPE_REAL) return sqlite3_bind_double(statement, index, value->real);
    const void *data = value->bytes.data;
    int size = (int)value->bytes.size;
    return value->type == SQL_TYPE_TEXT
               ? sqlite3_bind_text(statement, index, data, size, SQLITE_STATIC)
               : sqlite3_bind_blob(statement, index, data, size, SQLITE_STATIC);
}

static bool step(struct sqlite *self) {
    int code = sqlite3_step(self->open);
    return self->more_rows = check(self, code) && code == SQLITE_ROW;
}

static void run(struct sql *sql, const char *text, const struct sql_value *values, size_t count) {
    struct sqlite *self = (struct sqlite *)sql;
    finish_open(self);
    self->open = sql->status == STORE_OK ? prepare(self, text) : NULL;
    if (!self->open) return;
    for (size_t i = 0; i < count; i++)
        if (!check(self, bind(self->open, (int)i + 1, &values[i]))) return;
    self->row_ahead = step(self);
}

static bool next_row(struct sql *sql) {
    struct sqlite *self = (struct sqlite *)sql;
    if (!self->row_ahead) return self->more_rows && step(self);
    self->row_ahead = false;
    return true;
}

static struct sql_value column(struct sql *sql, int index, enum sql_type type) {
    sqlite3_stmt *statement = ((struct sqlite *)sql)->open;
    if (type == SQL_TYPE_INT) return sql_int(sqlite3_column_int64(statement, index));
    if (type == SQL_TYPE_REAL) return sql_real(sqlite3_column_double(statement, index));
    const void *data = sqlite3_column_blob(statement, index);
    return sql_blob(data, (size_t)sqlite3_column_bytes(statement, index));
}

static int64_t changes(struct sql *sql) {
    return sqlite3_changes(((struct sqlite *)sql)->db);
}

static void begin(struct sql *sql) {
    sql_run(sql, "BEGIN");
}

/* Takes the place of the automatic checkpoint, which hides its failures. */
static int note_log_size(void *context, sqlite3 *db, const char *name, int pages) {
    (void)db, (void)name;
    ((struct sqlite *)context)->log_pages = pages;
    return SQLITE_OK;
}

/* The commit is safe in the log, so a checkpoint that finds no space can be left for later. */
static void checkpoint(struct sqlite *self) {
    int code = sqlite3_wal_checkpoint_v2(self->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    if (!can_pass(code, errno_of(self, code, SQLITE_FCNTL_FILE_POINTER)))
        check_file(self, code, SQLITE_FCNTL_FILE_POINTER);
    self->log_pages = 0;
}

static void end(struct sql *sql) {
    struct sqlite *self = (struct sqlite *)sql;
    sql_run(sql, "COMMIT");
    finish_open(self);
    if (!sqlite3_get_autocommit(self->db) &&
        sqlite3_exec(self->db, "ROLLBACK", NULL, NULL, NULL) != SQLITE_OK)
        sql_fail(sql, STORE_FATAL, "cannot roll back: %s", sqlite3_errmsg(self->db));
    if (sql->status == STORE_OK && self->log_pages >= MAX_LOG_PAGES) checkpoint(self);
}

static void close_database(struct sql *sql) {
    struct sqlite *self = (struct sqlite *)sql;
    if (sql->status == STORE_FATAL && self->db)
        sqlite3_db_config(self->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    for (size_t i = 0; i < sql->prepared_count; i++) sqlite3_finalize(self->statements[i]);
    sqlite3_close(self->db);
    scrub_reset(&self->scrub);
    free(self);
}

static int64_t ask(struct sql *sql, const char *question) {
    sql_run(sql, question);
    return sql_next_int(sql);
}

static void execute(struct sqlite *self, const char *script) {
    finish_open(self);
    if (self->sql.status == STORE_OK) check(self, sqlite3_exec(self->db, script, NULL, NULL, NULL));
}

static int64_t read_version(struct sql *sql) {
    return ask(sql, "PRAGMA user_version");
}

static void upgrade(struct sql *sql, const char *script, int64_t version) {
    char stamp[128];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
             APPLICATION_ID, (long long)version);
    execute((struct sqlite *)sql, script);
    execute((struct sqlite *)sql, stamp);
}

/* Emptying the log drops its old copies of pages, and leaves the file with every commit. */
static int empty_log_and_scrub(struct sqlite *self) {
    int64_t version = ask(&self->sql, "PRAGMA data_version");
    finish_open(self);
    int code = sqlite3_wal_checkpoint_v2(self->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    if (code == SQLITE_OK) code = sqlite3_exec(self->db, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    if (code != SQLITE_OK) return code;
    bool undisturbed = ask(&self->sql, "PRAGMA data_version") == version;
    finish_open(self);
    code = undisturbed && self->sql.status == STORE_OK
               ? scrub_step(&self->scrub, file_of(self, SQLITE_FCNTL_FILE_POINTER))
               : SQLITE_BUSY;
    check(self, sqlite3_exec(self->db, "ROLLBACK", NULL, NULL, NULL));
    sqlite3_db_release_memory(self->db);
    return code;
}

static const char *why_not_compacted(int code) {
    if ((code & 0xff) == SQLITE_BUSY) return "a backup or another reader has the database open";
    if (code == SQLITE_FORMAT)
        return "the database is too large, or another program has changed it";
    return sqlite3_errstr(code);
}

static enum compaction compact(struct sql *sql, bool afresh, char problem[STORE_PROBLEM_SIZE]) {
    struct sqlite *self = (struct sqlite *)sql;
    if (afresh) scrub_reset(&self->scrub);
    sqlite3_busy_timeout(self->db, COMPACTION_BUSY_MS);
    int code = empty_log_and_scrub(self);
    sqlite3_busy_timeout(self->db, BUSY_MS);
    /* The batch has been committed, and must not be run again. */
    if (sql->status == STORE_RETRY) sql->status = STORE_OK;
    if (code == SQLITE_IOERR_FSYNC) check_file(self, code, SQLITE_FCNTL_FILE_POINTER);
    if ((code & 0xff) == SQLITE_BUSY && ++self->busy_steps < MAX_BUSY_STEPS)
        return COMPACTION_UNFINISHED;
    self->busy_steps = 0;
    if (code == SQLITE_OK) return COMPACTION_UNFINISHED;
    scrub_reset(&self->scrub);
    snprintf(problem, STORE_PROBLEM_SIZE, "%s", why_not_compacted(code));
    return code == SQLITE_DONE ? COMPACTION_DONE : COMPACTION_FAILED;
}

static const struct sql_driver driver = {SQL_SQLITE, run, next_row,     column,  changes,
                                         begin,      end, read_version, upgrade, close_database,
                                         compact};

static void check_pages(struct sql *sql) {
    if (ask(sql, "PRAGMA page_count") > MAX_FULLY_CHECKED_PAGES) {
        ask(sql, "SELECT (SELECT max(id) FROM games) + (SELECT max(id) FROM rooms)"
                 " + (SELECT max(id) FROM accounts) + (SELECT max(account) FROM played)"
                 " + (SELECT sum(length(entries)) FROM journal)");
        return;
    }
    sql_run(sql, "PRAGMA quick_check(1)");
    if (!sql_row(sql)) return;
    struct bytes verdict = sql_get_blob(sql, 0);
    if (verdict.size != 2 || memcmp(verdict.data, "ok", 2) != 0)
        sql_fail(sql, STORE_FATAL, "it is damaged; restore a backup");
}

/* Only reads. Returns whether the database is empty. */
static bool inspect(struct sql *sql, const struct schema *schema) {
    int64_t application = ask(sql, "PRAGMA application_id"), version = read_version(sql);
    if (!application && !version && !ask(sql, "SELECT count(*) FROM sqlite_master")) return true;
    if (application != APPLICATION_ID || version < 1)
        sql_fail(sql, STORE_FATAL, "it is not a Meadow database");
    schema_refuse_newer(sql, schema, version);
    return false;
}

/* Named after PostgreSQL's. SQLite's own `||` is for text, and is undefined on zero bytes. */
static void byteacat(sqlite3_context *call, int count, sqlite3_value **values) {
    struct buffer joined = {0};
    for (int i = 0; i < count; i++) {
        const void *data = sqlite3_value_blob(values[i]);
        buffer_append(&joined, data, (size_t)sqlite3_value_bytes(values[i]));
    }
    sqlite3_result_blob64(call, joined.size ? (char *)joined.data : "", joined.size,
                          SQLITE_TRANSIENT);
    buffer_free(&joined);
}

static void prepare_to_write(struct sqlite *self, const struct schema *schema) {
    inspect(&self->sql, schema);
    check_pages(&self->sql);
    /* NORMAL could lose commits at a power cut. Zeroing freed pages would write each move twice. */
    execute(self, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                  "PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 67108864");
    if (self->sql.status != STORE_OK) return;
    sqlite3_wal_hook(self->db, note_log_size, self);
    check(self, sqlite3_create_function(self->db, "byteacat", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                        NULL, byteacat, NULL, NULL));
    if (self->sql.status == STORE_OK) schema_upgrade(&self->sql, schema);
    /* After a failed sync, the log may hold commits that the kernel shows and will never write.
     * New commits must not stand on those, so they are copied out and the log starts again. */
    execute(self, "PRAGMA wal_checkpoint(TRUNCATE)");
}

struct sql *sql_open_sqlite(const char *path, bool writable, const struct schema *schema,
                            char problem[STORE_PROBLEM_SIZE]) {
    struct sqlite *self = allocate(sizeof *self);
    struct sql *sql = &self->sql;
    sql->driver = &driver;
    int flags = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    int code =
        sqlite3_open_v2(path, &self->db, flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, NULL);
    if (check(self, code)) {
        sqlite3_busy_timeout(self->db, BUSY_MS);
        execute(self, "PRAGMA temp_store = MEMORY");
        if (writable)
            prepare_to_write(self, schema);
        else if (inspect(sql, schema))
            sql_fail(sql, STORE_FATAL, "it is empty");
    }
    int kind = sqlite3_errcode(self->db) & 0xff;
    finish_open(self); /* An open statement would keep the log from being emptied. */
    size_t said = strlen(sql->problem);
    if (kind == SQLITE_CORRUPT || kind == SQLITE_NOTADB)
        snprintf(sql->problem + said, STORE_PROBLEM_SIZE - said,
                 "; it is damaged, so restore a backup");
    return sql_opened(sql, problem);
}

sqlite3 *sqlite_handle(struct sql *sql) {
    finish_open((struct sqlite *)sql);
    return ((struct sqlite *)sql)->db;
}
