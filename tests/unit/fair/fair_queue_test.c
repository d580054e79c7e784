#include "fair_queue.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { GREEDY = 1, OTHER };

static void *start_and_end(struct fair_queue *queue) {
    struct fair_turn **turn = fair_queue_start(queue);
    if (turn) fair_turn_end(turn);
    return turn;
}

/* Each item is the place where its own turn is kept. */
static void join(struct fair_queue *queue, uint64_t key, struct fair_turn **turn) {
    *turn = fair_queue_join(queue, key, turn);
}

static void keys_alternate_and_each_keeps_its_order(void **unused) {
    (void)unused;
    struct fair_queue queue = {0};
    struct fair_turn *turns[5];
    for (int i = 0; i < 5; i++) join(&queue, i < 3 ? GREEDY : OTHER, &turns[i]);
    static const int order[] = {0, 3, 1, 4, 2};
    for (int i = 0; i < 5; i++) assert_ptr_equal(start_and_end(&queue), &turns[order[i]]);
    assert_null(fair_queue_start(&queue));
    assert_null(queue.lines);
}

static void a_key_has_one_item_under_way_even_if_another_of_its_items_leaves(void **unused) {
    (void)unused;
    struct fair_queue queue = {0};
    struct fair_turn *turns[3];
    for (int i = 0; i < 3; i++) join(&queue, GREEDY, &turns[i]);
    assert_ptr_equal(fair_queue_start(&queue), &turns[0]);
    fair_turn_end(&turns[1]);
    assert_null(fair_queue_start(&queue));
    fair_turn_end(&turns[0]);
    assert_ptr_equal(start_and_end(&queue), &turns[2]);
    assert_null(queue.lines);
}

static void items_without_a_key_run_side_by_side_and_one_put_back_goes_last(void **unused) {
    (void)unused;
    struct fair_queue queue = {0};
    struct fair_turn *turns[3];
    for (int i = 0; i < 3; i++) join(&queue, FAIR_NO_KEY, &turns[i]);
    assert_ptr_equal(fair_queue_start(&queue), &turns[0]);
    assert_ptr_equal(start_and_end(&queue), &turns[1]);
    fair_turn_put_back(turns[0]);
    assert_ptr_equal(start_and_end(&queue), &turns[2]);
    assert_ptr_equal(start_and_end(&queue), &turns[0]);
    assert_int_equal(queue.ready_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_alternate_and_each_keeps_its_order),
        cmocka_unit_test(a_key_has_one_item_under_way_even_if_another_of_its_items_leaves),
        cmocka_unit_test(items_without_a_key_run_side_by_side_and_one_put_back_goes_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
