#include "store_suite_parts.h"
#include "work.h"

#define ADD_MOTTO "ALTER TABLE accounts ADD COLUMN motto TEXT NOT NULL DEFAULT '';"
#define FILL_MOTTO "UPDATE accounts SET motto = motto || name;"

/* Upgrades as a later Meadow with these two more steps would. */
static enum store_status upgrade_with(const char *next, const char *last) {
    struct schema_step steps[64] = {0};
    steps[schema_current.version] = (struct schema_step){{next, next}};
    steps[schema_current.version + 1] = (struct schema_step){{last, last}};
    struct sql *sql = store_sql(suite_store());
    schema_upgrade(sql, &(struct schema){steps, schema_current.version + 2});
    return sql->status;
}

static void an_older_database_gets_each_missing_step_once(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1);
    assert_int_equal(upgrade_with(ADD_MOTTO, FILL_MOTTO), STORE_OK);
    assert_int_equal(upgrade_with(ADD_MOTTO, FILL_MOTTO), STORE_OK);
    struct sql *sql = store_sql(suite_store());
    sql_begin(sql);
    sql_run(sql, "SELECT id FROM accounts WHERE motto = 'north'");
    assert_int_equal(sql_next_int(sql), north);
    assert_int_equal(sql_end(sql), STORE_OK);
}

static void a_failed_step_undoes_the_whole_upgrade(void **state) {
    (void)state;
    assert_int_equal(upgrade_with(ADD_MOTTO, "DROP TABLE no_such_table;"), STORE_FATAL);
    assert_non_null(strstr(store_problem(suite_store()), "no_such_table"));
    suite_restart();
    assert_int_equal(upgrade_with(ADD_MOTTO, FILL_MOTTO), STORE_OK);
}

static void after_an_upgrade_an_older_store_carries_on_but_cannot_start(void **state) {
    (void)state;
    suite_account("north", 1);
    assert_int_equal(upgrade_with(ADD_MOTTO, FILL_MOTTO), STORE_OK);
    suite_account("south", 2);
    char problem[STORE_PROBLEM_SIZE];
    assert_null(suite_open_another(problem));
    assert_non_null(strstr(problem, "from a newer Meadow"));
}

int suite_run_schema(void) {
    const struct CMUnitTest schema[] = {
        SUITE_TEST(an_older_database_gets_each_missing_step_once),
        SUITE_TEST(a_failed_step_undoes_the_whole_upgrade),
        SUITE_TEST(after_an_upgrade_an_older_store_carries_on_but_cannot_start),
    };
    return cmocka_run_group_tests(schema, NULL, NULL);
}
