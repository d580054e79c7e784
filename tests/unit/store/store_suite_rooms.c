#include "journal.h"
#include "store_suite_parts.h"

static struct op *load(const char *key) {
    struct op *op = suite_add(OP_LOAD_ROOM);
    op->room.row.key = key;
    suite_commit();
    return op;
}

static struct op_listing *list(enum op_kind kind, struct op_listing listing) {
    struct op *op = suite_add(kind);
    op->listing = listing;
    assert_int_equal(suite_outcome(op), OUTCOME_OK);
    return &op->listing;
}

static void journal_move(uint64_t room_id, uint16_t ply) {
    journal_append(&suite_batch()->journal,
                   &(struct journal_entry){.room_id = room_id, .game_id = 7, .ply = ply});
    suite_batch()->journal_end++;
}

static void assert_tail(const char *key, size_t first_ply, size_t count) {
    struct bytes tail = load(key)->room.row.tail;
    assert_int_equal(tail.size, count * JOURNAL_ENTRY_BYTES);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(journal_read(tail.data + i * JOURNAL_ENTRY_BYTES).ply, first_ply + i);
}

static void a_room_comes_back_byte_for_byte_in_a_higher_epoch(void **state) {
    (void)state;
    static uint8_t record[] = {0, 0xff, '\'', '\\', 0};
    const uint64_t id = 1ULL << 59;
    assert_int_equal(load("lawn")->outcome, OUTCOME_MISSING);
    uint64_t epoch = suite_create(id, "lawn");
    suite_room(OP_SAVE_ROOM, id, "lawn", epoch)->room.row.record =
        (struct bytes){record, sizeof record};
    suite_commit();
    suite_restart();
    const struct room_row *row = &load("lawn")->room.row;
    assert_int_equal(row->id, id);
    assert_true(row->epoch > epoch);
    assert_int_equal(row->active_s, SUITE_START_S);
    assert_int_equal(row->record.size, sizeof record);
    assert_memory_equal(row->record.data, record, sizeof record);
}

static void creating_a_room_that_exists_loads_it(void **state) {
    (void)state;
    uint64_t epoch = suite_create(1, "lawn");
    struct op *op = suite_room(OP_CREATE_ROOM, 2, "lawn", 0);
    assert_int_equal(suite_outcome(op), OUTCOME_TAKEN);
    assert_int_equal(op->room.row.id, 1);
    assert_true(op->room.row.epoch > epoch);
}

static struct op *create_within_quota(uint64_t id, const char *key, int64_t creator) {
    struct op *op = suite_room(OP_CREATE_ROOM, id, key, 0);
    op->room.creator = op->room.seated[0] = creator;
    op->room.quota = 1;
    suite_commit();
    return op;
}

static void only_unfinished_rooms_count_against_a_quota(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1);
    uint64_t epoch = create_within_quota(1, "lawn", north)->room.row.epoch;
    assert_int_equal(create_within_quota(2, "yard", north)->outcome, OUTCOME_FULL);
    assert_int_equal(load("yard")->outcome, OUTCOME_MISSING);
    suite_room(OP_SAVE_ROOM, 1, "lawn", epoch)->room.unfinished = false;
    assert_int_equal(create_within_quota(3, "yard", north)->outcome, OUTCOME_OK);
}

static void a_room_that_its_creator_has_left_is_off_the_quota(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1);
    uint64_t epoch = create_within_quota(1, "lawn", north)->room.row.epoch;
    suite_room(OP_SAVE_ROOM, 1, "lawn", epoch)->room.seats_changed = true;
    assert_int_equal(create_within_quota(2, "yard", north)->outcome, OUTCOME_OK);
}

static void journaled_moves_reach_their_rooms_after_a_restart(void **state) {
    (void)state;
    suite_create(1, "lawn");
    suite_create(2, "yard");
    journal_move(1, 1);
    journal_move(2, 1);
    suite_commit();
    journal_move(1, 2);
    suite_commit();
    suite_restart();
    suite_restart();
    assert_tail("yard", 1, 1);
    assert_tail("lawn", 1, 2);
    suite_room(OP_SAVE_ROOM, 1, "lawn", load("lawn")->room.row.epoch);
    assert_tail("lawn", 0, 0);
}

static void trimming_the_journal_keeps_later_moves(void **state) {
    (void)state;
    uint64_t epoch = suite_create(1, "lawn");
    journal_move(1, 1);
    suite_commit();
    suite_room(OP_SAVE_ROOM, 1, "lawn", epoch);
    suite_commit();
    journal_move(1, 2);
    suite_commit();
    journal_move(1, 3);
    suite_batch()->journal_unused = 1;
    suite_commit();
    suite_restart();
    assert_tail("lawn", 2, 2);
}

static void an_old_epoch_is_refused_for_that_room_alone(void **state) {
    (void)state;
    uint64_t stale = suite_create(1, "lawn"), current = suite_create(2, "yard");
    journal_move(1, 1);
    load("lawn");
    suite_room(OP_SAVE_ROOM, 1, "overwritten", stale);
    suite_room(OP_SAVE_ROOM, 2, "yard", current);
    journal_move(1, 2);
    journal_move(2, 1);
    suite_commit();
    assert_true(batch_refuses(suite_batch(), 1));
    assert_false(batch_refuses(suite_batch(), 2));
    assert_tail("lawn", 1, 1);
    suite_restart();
    assert_memory_equal(load("lawn")->room.row.record.data, "lawn", 4);
    assert_tail("lawn", 1, 1);
    assert_tail("yard", 1, 1);
}

static void only_the_current_epoch_deletes_and_a_new_room_starts_above_it(void **state) {
    (void)state;
    uint64_t epoch = suite_create(1, "lawn");
    suite_room(OP_DELETE_ROOM, 1, "lawn", epoch - 1);
    struct op *kept = load("lawn");
    assert_int_equal(kept->outcome, OUTCOME_OK);
    suite_room(OP_DELETE_ROOM, 1, "lawn", kept->room.row.epoch);
    assert_int_equal(load("lawn")->outcome, OUTCOME_MISSING);
    suite_unix_s++;
    assert_true(suite_create(2, "lawn") > kept->room.row.epoch);
}

static void awake_and_expired_rooms_are_found(void **state) {
    (void)state;
    suite_create(1, "lawn");
    suite_room(OP_CREATE_ROOM, 2, "timed", 0)->room.awake = true;
    suite_room(OP_CREATE_ROOM, 3, "unplayed", 0)->room.expires_s = suite_unix_s + 10;
    suite_commit();
    suite_restart();
    const struct op_listing *awake = list(OP_AWAKE_ROOMS, (struct op_listing){0});
    assert_int_equal(awake->count, 1);
    assert_string_equal(awake->rows[0].key, "timed");
    assert_int_equal(list(OP_EXPIRED_ROOMS, (struct op_listing){0})->count, 0);
    suite_unix_s += 11;
    const struct op_listing *expired = list(OP_EXPIRED_ROOMS, (struct op_listing){0});
    assert_int_equal(expired->count, 1);
    assert_int_equal(expired->rows[0].id, 3);
}

static void expiry_spares_a_room_that_was_renewed_or_moved_in(void **state) {
    (void)state;
    static const char *const keys[] = {"idle", "renewed", "moved"};
    struct op *made[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        made[i] = suite_room(OP_CREATE_ROOM, i + 1, keys[i], 0);
        made[i]->room.expires_s = suite_unix_s - 1;
    }
    journal_move(3, 1);
    suite_commit();
    suite_room(OP_SAVE_ROOM, 2, keys[1], made[1]->room.row.epoch);
    suite_commit();
    suite_restart();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        suite_room(OP_DELETE_ROOM, i + 1, keys[i], made[i]->room.row.epoch)->room.only_if_expired =
            true;
    const struct op_listing *left = list(OP_EXPIRED_ROOMS, (struct op_listing){0});
    assert_int_equal(left->count, 1);
    assert_int_equal(left->rows[0].tail.size, JOURNAL_ENTRY_BYTES);
    assert_int_equal(load("idle")->outcome, OUTCOME_MISSING);
    assert_int_equal(load("renewed")->outcome, OUTCOME_OK);
}

static void public_rooms_are_paged_newest_first(void **state) {
    (void)state;
    suite_create(2, "older");
    suite_create(3, "old");
    suite_unix_s++;
    suite_room(OP_CREATE_ROOM, 4, "private", 0)->room.listed = false;
    suite_create(1, "new");
    const struct op_listing *page = list(OP_PUBLIC_ROOMS, (struct op_listing){.limit = 2});
    assert_int_equal(page->count, 2);
    assert_string_equal(page->rows[0].key, "new");
    assert_string_equal(page->rows[1].key, "old");
    assert_true(page->cursor.set);
    page = list(OP_PUBLIC_ROOMS, (struct op_listing){.cursor = page->cursor, .limit = 2});
    assert_int_equal(page->count, 1);
    assert_string_equal(page->rows[0].key, "older");
    assert_false(page->cursor.set);
}

static void a_players_rooms_follow_their_seats(void **state) {
    (void)state;
    int64_t north = suite_account("north", 1), south = suite_account("south", 2);
    struct op *made = suite_room(OP_CREATE_ROOM, 1, "lawn", 0);
    made->room.seated[0] = north;
    assert_int_equal(list(OP_SEATED_ROOMS, (struct op_listing){.account = north})->count, 1);
    struct op *saved = suite_room(OP_SAVE_ROOM, 1, "lawn", made->room.row.epoch);
    saved->room.seats_changed = true;
    saved->room.seated[1] = south;
    assert_int_equal(list(OP_SEATED_ROOMS, (struct op_listing){.account = north})->count, 0);
    assert_int_equal(list(OP_SEATED_ROOMS, (struct op_listing){.account = south})->count, 1);
    suite_room(OP_SAVE_ROOM, 1, "lawn", made->room.row.epoch)->room.unfinished = false;
    assert_int_equal(list(OP_SEATED_ROOMS, (struct op_listing){.account = south})->count, 0);
}

int suite_run_rooms(void) {
    const struct CMUnitTest rooms[] = {
        SUITE_TEST(a_room_comes_back_byte_for_byte_in_a_higher_epoch),
        SUITE_TEST(creating_a_room_that_exists_loads_it),
        SUITE_TEST(only_unfinished_rooms_count_against_a_quota),
        SUITE_TEST(a_room_that_its_creator_has_left_is_off_the_quota),
        SUITE_TEST(journaled_moves_reach_their_rooms_after_a_restart),
        SUITE_TEST(trimming_the_journal_keeps_later_moves),
        SUITE_TEST(an_old_epoch_is_refused_for_that_room_alone),
        SUITE_TEST(only_the_current_epoch_deletes_and_a_new_room_starts_above_it),
        SUITE_TEST(awake_and_expired_rooms_are_found),
        SUITE_TEST(expiry_spares_a_room_that_was_renewed_or_moved_in),
        SUITE_TEST(public_rooms_are_paged_newest_first),
        SUITE_TEST(a_players_rooms_follow_their_seats),
    };
    return cmocka_run_group_tests(rooms, NULL, NULL);
}
