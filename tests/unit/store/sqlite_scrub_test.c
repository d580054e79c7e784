/* Compacts files that random writes have littered, while more writes go on. */
#include "random.h"
#include "sql.h"

#include <setjmp.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROWS = 1000, SEEDS = 2 };

static const struct schema_step tables = {{
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, body BLOB);"
    "CREATE INDEX notes_by_body ON notes (body);",
}};
static const struct schema schema = {&tables, 1};
static char directory[] = "/tmp/meadow-scrub-XXXXXX", path[64], problem[STORE_PROBLEM_SIZE];
static uint64_t chance;
/* What each row should hold. */
static struct note {
    const char *word;
    size_t size;
} notes[ROWS];

static struct bytes body_of(struct note note) {
    static uint8_t body[10000];
    for (size_t i = 0; i < note.size; i++) body[i] = (uint8_t)note.word[i % strlen(note.word)];
    return (struct bytes){body, note.size};
}

static void write_note(struct sql *sql, size_t id, const char *word) {
    size_t most = random_next(&chance) % 4 ? 300 : 10000;
    notes[id] = (struct note){word, 1 + random_next(&chance) % most};
    struct bytes body = body_of(notes[id]);
    SQL_RUN(sql, "REPLACE INTO notes VALUES (?1, ?2)", sql_id(id), sql_blob(body.data, body.size));
}

static void write_some(struct sql *sql, size_t count, const char *word) {
    sql_begin(sql);
    while (count--) write_note(sql, random_next(&chance) % ROWS, word);
    assert_int_equal(sql_end(sql), STORE_OK);
}

static struct sql *open_littered(void) {
    unlink(path);
    memset(notes, 0, sizeof notes);
    struct sql *sql = sql_open_sqlite(path, true, &schema, problem);
    assert_non_null(sql);
    for (int round = 0; round < 10; round++) write_some(sql, 300, round % 2 ? "Secret" : "plain");
    sql_begin(sql);
    for (size_t id = 0; id < ROWS; id++)
        if (!notes[id].word || *notes[id].word == 'S') write_note(sql, id, "plain");
    assert_int_equal(sql_end(sql), STORE_OK);
    return sql;
}

/* Through another process, since closing a file would drop this one's locks on it. */
static bool files_hold_secret(void) {
    char command[128];
    snprintf(command, sizeof command, "grep -qa Secret %s*", path);
    return system(command) == 0; /* NOLINT(cert-env33-c) */
}

static void assert_whole_and_close(struct sql *sql) {
    sql_run(sql, "PRAGMA integrity_check");
    assert_true(sql_row(sql));
    assert_memory_equal(sql_get_blob(sql, 0).data, "ok", 2);
    sql_run(sql, "SELECT body FROM notes ORDER BY id");
    for (size_t id = 0; id < ROWS; id++) {
        assert_true(sql_row(sql));
        assert_int_equal(sql_get_blob(sql, 0).size, notes[id].size);
        assert_memory_equal(sql_get_blob(sql, 0).data, body_of(notes[id]).data, notes[id].size);
    }
    sql->driver->close(sql);
}

static void what_was_deleted_leaves_the_files_and_nothing_else_changes(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        chance = seed;
        struct sql *sql = open_littered();
        sqlite3_wal_checkpoint_v2(sqlite_handle(sql), NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
        assert_true(files_hold_secret());
        enum compaction progress;
        size_t steps = 0;
        while ((progress = sql->driver->compact(sql, !steps++, problem)) == COMPACTION_UNFINISHED)
            write_some(sql, 40, "later");
        assert_int_equal(progress, COMPACTION_DONE);
        assert_true(steps > 3);
        assert_false(files_hold_secret());
        write_some(sql, 200, "last");
        assert_false(files_hold_secret());
        assert_whole_and_close(sql);
    }
}

static void a_reader_of_an_older_moment_is_not_disturbed(void **state) {
    (void)state;
    struct sql *sql = open_littered(), *reader = sql_open_sqlite(path, false, &schema, problem);
    struct note before[ROWS];
    memcpy(before, notes, sizeof notes);
    sql_begin(reader);
    sql_run(reader, "SELECT count(*) FROM notes");
    write_some(sql, 500, "later");
    for (int step = 0; step < 20; step++)
        assert_int_equal(sql->driver->compact(sql, !step, problem), COMPACTION_UNFINISHED);
    memcpy(notes, before, sizeof notes);
    assert_whole_and_close(reader);
    while (sql->driver->compact(sql, false, problem) == COMPACTION_UNFINISHED) continue;
    assert_false(files_hold_secret());
    sql->driver->close(sql);
}

int main(void) {
    if (!mkdtemp(directory)) return 1;
    snprintf(path, sizeof path, "%s/notes.db", directory);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_deleted_leaves_the_files_and_nothing_else_changes),
        cmocka_unit_test(a_reader_of_an_older_moment_is_not_disturbed),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    rmdir(directory);
    return failed;
}
