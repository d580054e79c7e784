#include "arena.h"
#include "client_fixture.h"
#include "latency.h"
#include "meadow.pb-c.h"
#include "referee.h"
#include "stopwatch.h"

static struct referee referee;
static struct witness north, south;

/* Shows a witness a game of Graze, whose `moves` are two characters each. */
static const char *show(struct witness *witness, const char *game_id, const char *moves, bool over,
                        bool snapshot) {
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_board *board = meadow_board_new(setup);
    for (int player = 0; *moves; moves += 2, player = !player)
        assert_true(meadow_board_play(board, player, (char[]){moves[0], moves[1], 0}, NULL));
    const char *fault = referee_check(
        &referee, witness, (struct sighting){game_id, board, over, .snapshot = snapshot});
    meadow_board_free(board);
    meadow_setup_free(setup);
    return fault;
}

/* North has played 1b and seen it. South has not seen it yet. */
static int begin(void **state) {
    (void)state;
    referee = (struct referee){.strict = true};
    referee_admit(&referee, &north);
    referee_admit(&referee, &south);
    assert_null(show(&north, "one", "", false, true));
    assert_null(show(&south, "one", "", false, true));
    referee_note_sent(&referee, &north, 0, "1b");
    assert_null(show(&north, "one", "1b", false, false));
    return 0;
}

static int end(void **state) {
    (void)state;
    referee_free(&referee);
    return 0;
}

static void lagging_and_skipping_forward_are_not_errors(void **state) {
    (void)state;
    assert_null(show(&north, "one", "1b", true, true));
    assert_null(show(&north, "two", "", false, true));
    assert_null(show(&south, "one", "", false, true));
    assert_false(referee_is_caught_up(&referee, &south));
    assert_null(show(&south, "two", "", false, true));
    assert_true(referee_is_caught_up(&referee, &south));
    assert_int_equal(referee.moves, 1);
    assert_ptr_equal(referee.oldest, referee.newest);
}

static void a_move_that_only_another_client_saw_cannot_be_lost(void **state) {
    (void)state;
    referee_expect_all(&referee, &south);
    assert_contains(show(&south, "one", "", false, true), "has been lost");
}

static void an_acknowledged_move_cannot_be_lost(void **state) {
    (void)state;
    assert_null(show(&south, "one", "1b", false, false));
    referee_note_sent(&referee, &south, 1, "2c");
    assert_null(referee_note_acknowledged(&referee, 1));
    referee_expect_all(&referee, &north);
    assert_contains(show(&north, "one", "1b", false, true), "has been lost");
}

/* Shows a witness a Lua game. Each of its `moves` is a player's digit, then a letter or '?'. */
static const char *show_lua(struct witness *witness, const char *moves) {
    struct arena arena = {0};
    Meadow__State *room = arena_message(&arena, &meadow__state__descriptor);
    Meadow__History *history = room->history = arena_message(&arena, &meadow__history__descriptor);
    room->script = arena_message(&arena, &meadow__script__descriptor);
    room->players = arena_messages(&arena, &meadow__player__descriptor, room->n_players = 2);
    history->moves = (char *[4]){0};
    history->movers = (uint32_t[4]){0};
    for (; *moves; moves += 2, room->ply++) {
        history->movers[history->n_movers++] = (uint32_t)(moves[0] - '0' + 1);
        history->moves[history->n_moves++] = arena_text(&arena, (char[]){moves[1], 0});
    }
    meadow_board *board = meadow_data_board((meadow_data *)room, NULL);
    const char *fault = referee_check(
        &referee, witness, (struct sighting){"two", board, .snapshot = true, .scripted = true});
    meadow_board_free(board);
    arena_free(&arena);
    return fault;
}

static void secret_moves_made_at_once_are_checked_too(void **state) {
    (void)state;
    assert_null(show(&north, "one", "1b", true, true));
    assert_null(show_lua(&north, ""));
    assert_null(show_lua(&south, ""));
    referee_note_sent_as(&referee, &north, 0, 0, "a");
    referee_note_sent_as(&referee, &south, 1, 1, "b");
    assert_null(show_lua(&north, "1?"));
    assert_contains(referee_note_acknowledged(&referee, 0), "not in the game");
    assert_null(show_lua(&south, "1b0?"));
    assert_null(referee_note_acknowledged(&referee, 0));
    assert_contains(referee_note_refused(&referee, 1), "has been refused");
    assert_contains(show_lua(&north, "1?0c"), "replaced");
    assert_contains(show_lua(&north, "1?0a1?"), "no one sent");
    assert_contains(show_lua(&south, "1b"), "has been lost");
}

static void a_result_cannot_be_lost(void **state) {
    (void)state;
    assert_null(show(&north, "one", "1b", true, true));
    assert_contains(show(&north, "one", "1b", false, true), "has been lost");
}

static void a_move_cannot_be_replaced_repeated_or_invented(void **state) {
    (void)state;
    assert_contains(show(&south, "one", "2c", false, true), "replaced");
    assert_contains(show(&north, "one", "1b", false, false), "repeated");
    assert_contains(show(&north, "one", "1b2c", false, false), "no one sent");
}

static void a_game_cannot_vanish_before_its_end(void **state) {
    (void)state;
    assert_contains(show(&south, "two", "", false, true), "a game was lost");
}

static void percentiles_are_close_and_never_flattering(void **state) {
    (void)state;
    static struct latency latency;
    for (uint64_t us = 1; us <= 100000; us++) latency_add(&latency, us);
    assert_uint_in_range(latency_percentile_ms(&latency, 0.5) * 1000, 50000, 51000);
    assert_uint_in_range(latency_percentile_ms(&latency, 0.99) * 1000, 99000, 100000);
    assert_uint_in_range(latency_percentile_ms(&latency, 0.001) * 1000, 100, 101);
    assert_int_equal(latency_percentile_ms(&latency, 1), 100);
}

static void the_stopwatch_keeps_every_recent_move_across_games(void **state) {
    (void)state;
    struct stopwatch stopwatch;
    char game_id[16];
    assert_true(stopwatch_open(&stopwatch, NULL, 2, true));
    for (int move = 1; move <= 5000; move++) {
        snprintf(game_id, sizeof game_id, "g%d", move / 10);
        stopwatch_start(&stopwatch, 1, game_id, move % 10, move);
    }
    for (int move = 4001; move <= 5000; move++) {
        snprintf(game_id, sizeof game_id, "g%d", move / 10);
        assert_int_equal(stopwatch_due_us(&stopwatch, 1, game_id, move % 10), move);
    }
    assert_int_equal(stopwatch_due_us(&stopwatch, 1, "g1", 0), 0);
    assert_int_equal(stopwatch_due_us(&stopwatch, 0, "g500", 0), 0);
    stopwatch_close(&stopwatch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(lagging_and_skipping_forward_are_not_errors, begin, end),
        cmocka_unit_test_setup_teardown(a_move_that_only_another_client_saw_cannot_be_lost, begin,
                                        end),
        cmocka_unit_test_setup_teardown(an_acknowledged_move_cannot_be_lost, begin, end),
        cmocka_unit_test_setup_teardown(secret_moves_made_at_once_are_checked_too, begin, end),
        cmocka_unit_test_setup_teardown(a_result_cannot_be_lost, begin, end),
        cmocka_unit_test_setup_teardown(a_move_cannot_be_replaced_repeated_or_invented, begin, end),
        cmocka_unit_test_setup_teardown(a_game_cannot_vanish_before_its_end, begin, end),
        cmocka_unit_test(the_stopwatch_keeps_every_recent_move_across_games),
        cmocka_unit_test(percentiles_are_close_and_never_flattering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
