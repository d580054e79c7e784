#include "sqlite_files.h"

#include <sqlite3.h>

enum { PAGES_PER_STEP = 1024, INSTRUCTIONS_PER_REPORT = 100000 };

/* A copy inherits write-ahead logging. Without it, using the copy makes no other files. */
static int open_copy(const char *path, sqlite3 **db) {
    int code = sqlite3_open_v2(path, db, SQLITE_OPEN_READWRITE, NULL);
    if (code != SQLITE_OK) return code;
    return sqlite3_exec(*db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", NULL, NULL,
                        NULL);
}

static int copy_pages(sqlite3 *from, sqlite3 *to, store_progress *progress, void *context) {
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    if (!backup) return sqlite3_errcode(to);
    int code;
    while ((code = sqlite3_backup_step(backup, PAGES_PER_STEP)) == SQLITE_OK) {
        int total = sqlite3_backup_pagecount(backup);
        progress(context, (uint64_t)(total - sqlite3_backup_remaining(backup)), (uint64_t)total);
    }
    sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

bool store_copy_sqlite(struct store *store, const char *path, store_progress *progress,
                       void *context) {
    sqlite3 *from = sqlite_handle(store_sql(store)), *to = NULL;
    /* One read transaction spans the steps, so a server's commits do not start the copy again. */
    int code = sqlite3_exec(from, "BEGIN; SELECT count(*) FROM server", NULL, NULL, NULL);
    if (code == SQLITE_OK) code = open_copy(path, &to);
    if (code == SQLITE_OK) code = copy_pages(from, to, progress, context);
    sqlite3_exec(from, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_close(to);
    to = NULL;
    if (code == SQLITE_OK) code = open_copy(path, &to);
    sqlite3_close(to);
    if (code != SQLITE_OK) sql_fail(store_sql(store), STORE_FATAL, "%s", sqlite3_errstr(code));
    return code == SQLITE_OK;
}

/* Ids start with the number of the boot. The leap is random because a backup can be restored twice.
 */
const char *store_skip_ids(const char *path) {
    sqlite3 *db = NULL;
    int code = open_copy(path, &db);
    if (code == SQLITE_OK)
        code = sqlite3_exec(db, "UPDATE server SET boots = boots + 4096 + (random() & 16383)", NULL,
                            NULL, NULL);
    sqlite3_close(db);
    return code == SQLITE_OK ? NULL : sqlite3_errstr(code);
}

struct listener {
    store_progress *progress;
    void *context;
};

static int report(void *context) {
    const struct listener *listener = context;
    listener->progress(listener->context, 0, 0);
    return 0;
}

bool store_verify_sqlite(struct store *store, store_progress *progress, void *context) {
    struct sql *sql = store_sql(store);
    struct listener listener = {progress, context};
    sqlite3_progress_handler(sqlite_handle(sql), INSTRUCTIONS_PER_REPORT, report, &listener);
    sql_run(sql, "PRAGMA integrity_check(1)");
    struct bytes verdict = sql_row(sql) ? sql_get_blob(sql, 0) : (struct bytes){(uint8_t *)"", 0};
    if (verdict.size != 2 || memcmp(verdict.data, "ok", 2) != 0)
        sql_fail(sql, STORE_FATAL, "it is damaged: %.*s", (int)verdict.size, (char *)verdict.data);
    sqlite3_progress_handler(sqlite_handle(sql), 0, NULL, NULL);
    return sql->status == STORE_OK;
}
