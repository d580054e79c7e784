#include "store_suite_parts.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char directory[] = "/tmp/meadow-store-XXXXXX", path[64];

static struct store *open_file(bool empty, char problem[STORE_PROBLEM_SIZE]) {
    if (empty) unlink(path);
    return store_open_sqlite(path, problem);
}

static int count_instruction(void *count) {
    ++*(size_t *)count;
    return 0;
}

static void a_page_of_public_games_does_not_pass_through_the_private_ones(void **state) {
    (void)state;
    enum { GAMES = 5000 };
    int64_t north = suite_account("north", 1);
    struct sql *sql = store_sql(suite_store());
    sql_begin(sql);
    SQL_RUN(sql,
            "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids LIMIT ?2)"
            " INSERT INTO played (account, game, public) SELECT ?1, id, 0 FROM ids",
            sql_int(north), sql_int(GAMES));
    assert_int_equal(sql_end(sql), STORE_OK);
    size_t instructions = 0;
    sqlite3_progress_handler(sqlite_handle(sql), 1, count_instruction, &instructions);
    struct op *page = suite_add(OP_LIST_GAMES);
    page->lookup = (struct op_lookup){.skeleton = "north", .limit = 20};
    assert_int_equal(suite_outcome(page), OUTCOME_OK);
    sqlite3_progress_handler(sqlite_handle(sql), 0, NULL, NULL);
    assert_uint_in_range(instructions, 1, GAMES / 10);
}

int main(void) {
    if (!mkdtemp(directory)) return 1;
    snprintf(path, sizeof path, "%s/" STORE_SQLITE_FILE, directory);
    int failed = store_suite_run(open_file);
    const struct CMUnitTest costs[] = {
        SUITE_TEST(a_page_of_public_games_does_not_pass_through_the_private_ones)};
    failed += cmocka_run_group_tests(costs, NULL, NULL);
    unlink(path);
    rmdir(directory);
    return failed;
}
