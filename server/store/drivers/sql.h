/* The little that the store needs of a SQL database. One statement is open at a time. After an
 * error every call does nothing and finds no rows, so callers check `status` once, at the end. */
#ifndef MEADOW_SQL_H
#define MEADOW_SQL_H

#include "arena.h"

enum { STORE_PROBLEM_SIZE = 1024, SQL_MAX_STATEMENTS = 192 };
/* "MEAD", to keep our advisory locks apart from those of others. */
#define POSTGRES_LOCK_KEY "1296384324"

enum store_status {
    STORE_OK,
    STORE_RETRY, /* Nothing was committed, and the same batch may be run again. */
    STORE_FATAL, /* What is on disk is unknown. Acknowledge nothing, and exit. */
};

enum compaction { COMPACTION_UNFINISHED, COMPACTION_DONE, COMPACTION_FAILED };
enum sql_dialect { SQL_SQLITE, SQL_POSTGRES, SQL_DIALECT_COUNT };
enum sql_type { SQL_TYPE_INT, SQL_TYPE_REAL, SQL_TYPE_TEXT, SQL_TYPE_BLOB };

struct sql_value {
    enum sql_type type;
    union {
        int64_t integer;
        double real;
        struct bytes bytes;
    };
};

struct sql;

struct sql_driver {
    enum sql_dialect dialect;
    /* `text` is static, so its address can key a cache. Parameters are ?1, ?2 and so on. */
    void (*run)(struct sql *sql, const char *text, const struct sql_value *values, size_t count);
    bool (*next_row)(struct sql *sql);
    /* Valid until the next row or statement. */
    struct sql_value (*column)(struct sql *sql, int index, enum sql_type type);
    /* How many rows the statement changed. */
    int64_t (*changes)(struct sql *sql);
    void (*begin)(struct sql *sql);
    void (*end)(struct sql *sql);
    /* The schema's version, or 0 if there are no tables. It holds until the transaction ends. */
    int64_t (*version)(struct sql *sql);
    /* Runs a schema step's script, and records the version that it leads to. */
    void (*upgrade)(struct sql *sql, const char *script, int64_t version);
    void (*close)(struct sql *sql);
    /* Outside a transaction, takes a short step towards files that hold nothing which had been
     * deleted when it last started `afresh`. May be NULL. */
    enum compaction (*compact)(struct sql *sql, bool afresh, char problem[STORE_PROBLEM_SIZE]);
};

struct sql {
    const struct sql_driver *driver;
    enum store_status status;
    bool commit_unknown; /* The last commit failed in a way that may have let it through. */
    bool is_single;      /* The transaction is one statement. */
    bool hurried;        /* The process is stopping, so a silent server is soon given up. */
    char problem[STORE_PROBLEM_SIZE];
    size_t prepared_count;
    const char *prepared[SQL_MAX_STATEMENTS];
};

/* The steps that build the tables. A database's version is how many it has had, so making a new
 * database and upgrading an old one are the same thing. */
struct schema {
    const struct schema_step {
        /* Each statement ends with a semicolon, and holds no other. */
        const char *scripts[SQL_DIALECT_COUNT];
    } * steps;
    int64_t version;
};

/* These bring a database that they may write up to `schema`, and refuse one that is newer. */
struct sql *sql_open_sqlite(const char *path, bool writable, const struct schema *schema,
                            char problem[STORE_PROBLEM_SIZE]);
/* The server ends a transaction that holds its locks idly for most of `lease_ms`, unless that is
 * 0. Of several hosts, a writer takes the one that is not a standby. A reader's transaction sees
 * one moment. */
struct sql *sql_open_postgres(const char *uri, bool writable, uint32_t lease_ms,
                              const struct schema *schema, char problem[STORE_PROBLEM_SIZE]);
/* Runs the steps that the database lacks, all or none. Fails if it is newer than `schema`. */
void schema_upgrade(struct sql *sql, const struct schema *schema);

struct sql_value sql_int(int64_t integer);
struct sql_value sql_id(uint64_t id);
struct sql_value sql_real(double real);
struct sql_value sql_text(const char *text);
struct sql_value sql_blob(const void *data, size_t size);

/* Starts a transaction, and forgets any earlier error. */
void sql_begin(struct sql *sql);
/* Likewise, for one statement. PostgreSQL commits it in the round trip that runs it. */
void sql_begin_single(struct sql *sql);
/* Commits, or rolls back after an error. */
enum store_status sql_end(struct sql *sql);

void sql_run_with(struct sql *sql, const char *text, const struct sql_value *values, size_t count);
#define SQL_RUN(sql, text, ...)                                                                    \
    sql_run_with(sql, text, (struct sql_value[]){__VA_ARGS__},                                     \
                 COUNT_OF(((struct sql_value[]){__VA_ARGS__})))
void sql_run(struct sql *sql, const char *text);
bool sql_row(struct sql *sql);
int64_t sql_changes(struct sql *sql);
/* The first column of the next row, or 0 if there is none. */
int64_t sql_next_int(struct sql *sql);

int64_t sql_get_int(struct sql *sql, int column);
double sql_get_real(struct sql *sql, int column);
/* Valid until the next row or statement. */
struct bytes sql_get_blob(struct sql *sql, int column);
struct bytes sql_copy_blob(struct sql *sql, int column, struct arena *arena);
char *sql_copy_text(struct sql *sql, int column, struct arena *arena);

/* Records the first failure. */
void sql_fail(struct sql *sql, enum store_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The connection under a `sql` on SQLite. */
struct sqlite3 *sqlite_handle(struct sql *sql);

/* For drivers. */
void schema_refuse_newer(struct sql *sql, const struct schema *schema, int64_t version);
/* The place of `text` in `prepared`, or the first free one. */
size_t sql_find_prepared(const struct sql *sql, const char *text);
/* Gives `sql` if it opened well. Else closes it, and says why. */
struct sql *sql_opened(struct sql *sql, char problem[STORE_PROBLEM_SIZE]);

#endif
