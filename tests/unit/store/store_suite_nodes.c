#include "store_suite_parts.h"
#include "tables.h"

#include <pthread.h>
#include <stdio.h>

enum { ROOMS = BATCH_MAX_AWAKE + 50 };

struct rival {
    struct store *store;
    uint32_t node;
    struct batch batch;
};

static struct rival start_rival(void) {
    char problem[STORE_PROBLEM_SIZE];
    struct rival rival = {.store = suite_open_another(problem)};
    assert_non_null(rival.store);
    assert_int_equal(store_begin_run(rival.store, &rival.node), STORE_OK);
    return rival;
}

static void stop_rival(struct rival *rival) {
    store_close(rival->store);
    batch_free(&rival->batch);
}

static void take_lease_away(void) {
    struct rival rival = start_rival();
    sql_begin(rival.store->sql);
    table_remove_node(rival.store->sql, suite_store()->lease.node);
    assert_int_equal(sql_end(rival.store->sql), STORE_OK);
    stop_rival(&rival);
}

static struct op *add_load(struct batch *batch, const char *key) {
    struct op *op = batch_add(batch, OP_LOAD_ROOM);
    op->room.row.key = key;
    return op;
}

static void a_node_that_has_lost_its_lease_deletes_nothing(void **state) {
    (void)state;
    uint64_t epoch = suite_create(1, "lawn");
    take_lease_away();
    suite_room(OP_DELETE_ROOM, 1, "lawn", epoch);
    assert_int_equal(suite_outcome(add_load(suite_batch(), "lawn")), OUTCOME_OK);
}

static void each_load_in_a_run_gets_its_own_answer(void **state) {
    (void)state;
    uint64_t epoch = suite_create(1, "free");
    suite_create(2, "held");
    suite_restart();
    struct rival rival = start_rival();
    add_load(&rival.batch, "held");
    assert_int_equal(store_commit(rival.store, &rival.batch), STORE_OK);
    struct op *held = add_load(suite_batch(), "held"), *first = add_load(suite_batch(), "free"),
              *missing = add_load(suite_batch(), "missing"),
              *again = add_load(suite_batch(), "free");
    assert_int_equal(suite_outcome(held), OUTCOME_ELSEWHERE);
    assert_int_equal(held->room.owner, rival.node);
    assert_int_equal(missing->outcome, OUTCOME_MISSING);
    assert_int_equal(first->room.row.epoch, epoch + 1);
    assert_int_equal(again->room.row.epoch, epoch + 2);
    stop_rival(&rival);
}

/* Returns NULL, or why it failed. */
static void *commit(void *context) {
    struct rival *rival = context;
    return store_commit(rival->store, &rival->batch) == STORE_OK
               ? NULL
               : (void *)store_problem(rival->store);
}

static void nodes_that_race_for_rooms_agree_on_one_owner_for_each(void **state) {
    (void)state;
    static char keys[ROOMS][16];
    struct rival rivals[2] = {start_rival(), start_rival()};
    for (size_t i = 0; i < ROOMS; i++) {
        snprintf(keys[i], sizeof keys[i], "room-%zu", i);
        suite_room(OP_CREATE_ROOM, i + 1, keys[i], 0);
        add_load(&rivals[0].batch, keys[i]);
        add_load(&rivals[1].batch, keys[i]);
    }
    suite_commit();
    take_lease_away();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, commit, &rivals[0]), 0);
    assert_null(commit(&rivals[1]));
    void *failure;
    assert_int_equal(pthread_join(thread, &failure), 0);
    assert_null(failure);
    for (struct op *a = rivals[0].batch.first, *b = rivals[1].batch.first; a;
         a = a->next, b = b->next) {
        bool first_won = a->outcome == OUTCOME_OK;
        assert_int_equal((first_won ? a : b)->outcome, OUTCOME_OK);
        assert_int_equal((first_won ? b : a)->outcome, OUTCOME_ELSEWHERE);
        assert_int_equal((first_won ? b : a)->room.owner, rivals[!first_won].node);
    }
    stop_rival(&rivals[0]);
    stop_rival(&rivals[1]);
}

int suite_run_nodes(void) {
    const struct CMUnitTest nodes[] = {
        SUITE_TEST(a_node_that_has_lost_its_lease_deletes_nothing),
        SUITE_TEST(each_load_in_a_run_gets_its_own_answer),
        SUITE_TEST(nodes_that_race_for_rooms_agree_on_one_owner_for_each),
    };
    return cmocka_run_group_tests(nodes, NULL, NULL);
}
