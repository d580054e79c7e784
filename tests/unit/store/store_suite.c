#include "store_suite_parts.h"

int64_t suite_unix_s;
static store_opener *opener;
static struct store *store;
static uint32_t boot;
static struct batch batch;

static uint32_t start(bool empty) {
    char problem[STORE_PROBLEM_SIZE];
    store = opener(empty, problem);
    if (!store) fail_msg("cannot open the store: %s", problem);
    assert_int_equal(store_begin_run(store, &boot), STORE_OK);
    batch.journal_end = 0;
    return boot;
}

int suite_set_up(void **state) {
    (void)state;
    suite_unix_s = SUITE_START_S;
    start(true);
    return 0;
}

int suite_tear_down(void **state) {
    (void)state;
    if (store) store_close(store);
    batch_free(&batch);
    batch = (struct batch){0};
    return 0;
}

uint32_t suite_restart(void) {
    store_close(store);
    return start(false);
}

struct store *suite_store(void) {
    return store;
}

uint32_t suite_node(void) {
    return boot;
}

struct store *suite_open_another(char problem[STORE_PROBLEM_SIZE]) {
    return opener(false, problem);
}

struct batch *suite_batch(void) {
    return &batch;
}

struct op *suite_add(enum op_kind kind) {
    return batch_add(&batch, kind);
}

void suite_commit(void) {
    batch.unix_s = suite_unix_s;
    batch.refused.size = 0;
    if (store_commit(store, &batch) != STORE_OK) fail_msg("%s", store_problem(store));
    batch.first = batch.last = NULL;
    batch.journal.size = batch.journal_unused = 0;
}

enum outcome suite_outcome(struct op *op) {
    suite_commit();
    return op->outcome;
}

struct op *suite_login(enum op_kind kind, const char *name, uint8_t key) {
    struct op *op = suite_add(kind);
    op->login.name = op->login.skeleton = name;
    memset(op->login.key, key, sizeof op->login.key);
    return op;
}

int64_t suite_account(const char *name, uint8_t key) {
    struct op *op = suite_login(OP_SIGN_UP, name, key);
    assert_int_equal(suite_outcome(op), OUTCOME_OK);
    assert_true(op->login.account > 0);
    return op->login.account;
}

struct op *suite_room(enum op_kind kind, uint64_t id, const char *key, uint64_t epoch) {
    struct op *op = suite_add(kind);
    op->room = (struct op_room){
        .row = {id, epoch, key, {(uint8_t *)key, strlen(key)}, .active_s = suite_unix_s},
        .unfinished = true,
        .listed = true,
        .quota = UINT32_MAX};
    return op;
}

uint64_t suite_create(uint64_t id, const char *key) {
    struct op *op = suite_room(OP_CREATE_ROOM, id, key, 0);
    assert_int_equal(suite_outcome(op), OUTCOME_OK);
    return op->room.row.epoch;
}

int store_suite_run(store_opener *open) {
    opener = open;
    return suite_run_accounts() + suite_run_rooms() + suite_run_games() + suite_run_schema();
}
