#include "journal.h"
#include "lease.h"
#include "store_suite_parts.h"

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
    assert_int_equal(lease_give_up(store_sql(rival.store), suite_node()), STORE_OK);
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

static const char *key_of(size_t index) {
    static char keys[ROOMS][16];
    snprintf(keys[index], sizeof keys[index], "room-%zu", index);
    return keys[index];
}

/* Two nodes ask for the same rooms at once, in opposite orders. */
static void race(enum op_kind kind) {
    struct rival rivals[2] = {start_rival(), start_rival()};
    struct op *ops[2][ROOMS];
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < ROOMS; i++) {
            size_t room = side ? ROOMS - 1 - i : i;
            ops[side][room] = batch_add(&rivals[side].batch, kind);
            ops[side][room]->room.row =
                (struct room_row){.id = side * ROOMS + room + 1, .key = key_of(room)};
        }
    }
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, commit, &rivals[0]), 0);
    void *failures[2] = {NULL, commit(&rivals[1])};
    assert_int_equal(pthread_join(thread, &failures[0]), 0);
    assert_null(failures[0]);
    assert_null(failures[1]);
    for (size_t room = 0; room < ROOMS; room++) {
        size_t winner = ops[1][room]->outcome == OUTCOME_OK;
        assert_int_equal(ops[winner][room]->outcome, OUTCOME_OK);
        assert_int_equal(ops[!winner][room]->outcome, OUTCOME_ELSEWHERE);
        assert_int_equal(ops[!winner][room]->room.owner, rivals[winner].node);
    }
    stop_rival(&rivals[0]);
    stop_rival(&rivals[1]);
}

static void racing_to_create_or_load_gives_each_room_one_owner_and_no_deadlock(void **state) {
    (void)state;
    race(OP_CREATE_ROOM);
    race(OP_LOAD_ROOM);
}

/* Counts the statements whose answers are waited for. */
static const struct sql_driver *real;
static bool unanswered;
static size_t round_trips;

static void counted_run(struct sql *sql, const char *text, const struct sql_value *values,
                        size_t count) {
    unanswered = true;
    real->run(sql, text, values, count);
}

static bool counted_next_row(struct sql *sql) {
    round_trips += unanswered;
    unanswered = false;
    return real->next_row(sql);
}

static int64_t counted_changes(struct sql *sql) {
    round_trips += unanswered;
    return real->changes(sql);
}

static void taking_over_a_nodes_rooms_costs_no_round_trip_for_each(void **state) {
    (void)state;
    struct rival heir = start_rival();
    for (size_t i = 0; i < ROOMS; i++) {
        suite_room(OP_CREATE_ROOM, i + 1, key_of(i), 0);
        journal_append(&suite_batch()->journal, &(struct journal_entry){.room_id = i + 1});
        add_load(&heir.batch, key_of(i));
    }
    suite_commit();
    struct sql *sql = store_sql(heir.store);
    struct sql_driver counting = *(real = sql->driver);
    counting.run = counted_run;
    counting.next_row = counted_next_row;
    counting.changes = counted_changes;
    sql->driver = &counting;
    assert_int_equal(lease_give_up(sql, suite_node()), STORE_OK);
    assert_null(commit(&heir));
    assert_uint_in_range(round_trips, 1, 10);
    for (struct op *op = heir.batch.first; op; op = op->next)
        assert_int_equal(op->room.row.tail.size, JOURNAL_ENTRY_BYTES);
    stop_rival(&heir);
}

int suite_run_nodes(void) {
    const struct CMUnitTest nodes[] = {
        SUITE_TEST(a_node_that_has_lost_its_lease_deletes_nothing),
        SUITE_TEST(each_load_in_a_run_gets_its_own_answer),
        SUITE_TEST(racing_to_create_or_load_gives_each_room_one_owner_and_no_deadlock),
        SUITE_TEST(taking_over_a_nodes_rooms_costs_no_round_trip_for_each),
    };
    return cmocka_run_group_tests(nodes, NULL, NULL);
}
