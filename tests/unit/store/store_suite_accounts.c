#include "store_suite_parts.h"

#include <stdio.h>

static enum outcome make_code(int64_t account, uint8_t key, const char *code) {
    struct op *op = suite_login(OP_MAKE_LINK_CODE, "", key);
    op->login.account = account;
    op->login.code = code;
    op->login.code_expires_s = suite_unix_s + 600;
    return suite_outcome(op);
}

static enum outcome link_key(const char *name, uint8_t key, const char *code) {
    struct op *op = suite_login(OP_LINK_KEY, name, key);
    op->login.code = code;
    return suite_outcome(op);
}

static enum outcome revoke_key(int64_t account, uint8_t key) {
    struct op *op = suite_login(OP_REVOKE_KEY, "", key);
    op->login.account = account;
    return suite_outcome(op);
}

static struct op *block(int64_t account, const char *name, bool undo) {
    struct op *op = suite_add(OP_BLOCK);
    op->block = (struct op_block){.account = account, .skeleton = name, .undo = undo};
    return op;
}

static void an_account_outlives_a_restart(void **state) {
    (void)state;
    assert_int_equal(suite_outcome(suite_login(OP_SIGN_IN, "north", 0)), OUTCOME_MISSING);
    struct op *made = suite_login(OP_SIGN_UP, "north", 0);
    made->login.name = "North";
    made->login.bot = true;
    suite_commit();
    uint32_t boot = suite_restart();
    assert_true(suite_restart() > boot);
    struct op *found = suite_login(OP_SIGN_IN, "other", 0);
    assert_int_equal(suite_outcome(found), OUTCOME_OK);
    assert_int_equal(found->login.account, made->login.account);
    assert_string_equal(found->login.name, "North");
    assert_true(found->login.bot);
}

static void the_first_to_claim_a_name_in_a_batch_gets_it(void **state) {
    (void)state;
    struct op *first = suite_login(OP_SIGN_UP, "north", 1);
    struct op *rival = suite_login(OP_SIGN_UP, "north", 2);
    struct op *twin = suite_login(OP_SIGN_UP, "south", 1);
    assert_int_equal(suite_outcome(first), OUTCOME_OK);
    assert_int_equal(rival->outcome, OUTCOME_TAKEN);
    assert_int_equal(twin->login.account, first->login.account);
    assert_int_equal(suite_outcome(suite_login(OP_SIGN_IN, "north", 2)), OUTCOME_MISSING);
}

static void a_link_code_works_once_and_not_for_long(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1);
    suite_account("south", 9);
    assert_int_equal(link_key("north", 2, ""), OUTCOME_MISSING);
    make_code(north, 1, "code");
    assert_int_equal(link_key("north", 2, "wrong"), OUTCOME_MISSING);
    assert_int_equal(link_key("south", 2, "code"), OUTCOME_MISSING);
    assert_int_equal(link_key("north", 2, "code"), OUTCOME_OK);
    assert_int_equal(link_key("north", 3, "code"), OUTCOME_MISSING);
    make_code(north, 1, "late");
    suite_unix_s += 600;
    assert_int_equal(link_key("north", 3, "late"), OUTCOME_MISSING);
    struct op *list = suite_add(OP_LIST_KEYS);
    list->keys.account = north;
    suite_commit();
    assert_int_equal(list->keys.count, 2);
    assert_int_equal(list->keys.keys[1].key[31], 2);
    assert_int_equal(list->keys.keys[1].added_s, SUITE_START_S);
}

static void an_account_holds_a_bounded_number_of_keys(void **state) {
    (void)state;
    int64_t north = suite_account("north", 0);
    for (int key = 1; key <= BATCH_MAX_KEYS; key++) {
        make_code(north, 0, "code");
        assert_int_equal(link_key("north", (uint8_t)key, "code"),
                         key < BATCH_MAX_KEYS ? OUTCOME_OK : OUTCOME_FULL);
    }
}

static void revoking_ends_a_key_and_its_code_but_never_the_last_key(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1);
    suite_account("south", 9);
    make_code(north, 1, "code");
    link_key("north", 2, "code");
    revoke_key(north, 9);
    assert_int_equal(suite_outcome(suite_login(OP_SIGN_IN, "south", 9)), OUTCOME_OK);
    make_code(north, 1, "back");
    assert_int_equal(revoke_key(north, 1), OUTCOME_OK);
    assert_int_equal(suite_outcome(suite_login(OP_SIGN_IN, "north", 1)), OUTCOME_MISSING);
    assert_int_equal(link_key("north", 1, "back"), OUTCOME_MISSING);
    assert_int_equal(make_code(north, 1, "late"), OUTCOME_MISSING);
    assert_int_equal(link_key("north", 1, "late"), OUTCOME_MISSING);
    assert_int_equal(revoke_key(north, 2), OUTCOME_FULL);
}

static void blocks_come_with_signing_in_and_can_be_undone(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1), south = suite_account("south", 2);
    assert_int_equal(suite_outcome(block(north, "nobody", false)), OUTCOME_MISSING);
    block(north, "south", false);
    block(north, "south", false);
    struct op *login = suite_login(OP_SIGN_IN, "north", 1), *undone = block(north, "south", true);
    suite_commit();
    assert_int_equal(login->login.blocked.count, 1);
    assert_int_equal(login->login.blocked.accounts[0], south);
    assert_string_equal(login->login.blocked.names[0], "south");
    assert_int_equal(undone->block.blocked.count, 0);
}

static void the_list_of_blocks_is_bounded(void **state) {
    (void)state;
    int64_t north = suite_account("north", 255);
    struct op *last = NULL;
    for (int i = 0; i <= BATCH_MAX_BLOCKED; i++) {
        char *name = arena_take(&suite_batch()->arena, TEXT_NAME_SIZE);
        snprintf(name, TEXT_NAME_SIZE, "pest%d", i);
        suite_login(OP_SIGN_UP, name, (uint8_t)i);
        last = block(north, name, false);
    }
    assert_int_equal(suite_outcome(last), OUTCOME_FULL);
    assert_int_equal(last->block.blocked.count, BATCH_MAX_BLOCKED);
}

static const struct sql_driver *real;

static void end_without_space(struct sql *sql) {
    sql_fail(sql, STORE_RETRY, "the disk is full");
    real->end(sql);
}

static void a_batch_that_is_retried_keeps_no_answers_from_earlier_tries(void **state) {
    (void)state;
    int64_t north = suite_account("North", 1);
    struct op *lists[200];
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        (lists[i] = suite_add(OP_LIST_KEYS))->keys.account = north;
    struct sql *sql = store_sql(suite_store());
    struct sql_driver full = *(real = sql->driver);
    full.end = end_without_space;
    sql->driver = &full;
    size_t asked_bytes = suite_batch()->arena.used;
    for (int tries = 0; tries < 3; tries++) {
        assert_int_equal(store_commit(suite_store(), suite_batch()), STORE_RETRY);
        assert_int_equal(store_look_up(suite_store(), suite_batch()), STORE_RETRY);
        assert_int_equal(suite_batch()->arena.used, asked_bytes);
    }
    sql->driver = real;
    suite_commit();
    for (size_t i = 0; i < COUNT_OF(lists); i++) assert_int_equal(lists[i]->keys.count, 1);
}

int suite_run_accounts(void) {
    const struct CMUnitTest accounts[] = {
        SUITE_TEST(an_account_outlives_a_restart),
        SUITE_TEST(the_first_to_claim_a_name_in_a_batch_gets_it),
        SUITE_TEST(a_link_code_works_once_and_not_for_long),
        SUITE_TEST(an_account_holds_a_bounded_number_of_keys),
        SUITE_TEST(revoking_ends_a_key_and_its_code_but_never_the_last_key),
        SUITE_TEST(blocks_come_with_signing_in_and_can_be_undone),
        SUITE_TEST(the_list_of_blocks_is_bounded),
        SUITE_TEST(a_batch_that_is_retried_keeps_no_answers_from_earlier_tries),
    };
    return cmocka_run_group_tests(accounts, NULL, NULL);
}
