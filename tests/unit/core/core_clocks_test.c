#include "story.h"

enum { LAG = 100 };

static uint32_t clock_of(int player) {
    watch(east);
    return seen(east)->players[player].clock_ms;
}

static const Meadow__GameRecord *archived_game(void) {
    SEND(east, GET_GAME, GetGame, get_game, .game_id = wire_text(seen(east)->game_id));
    assert_answer(east, "ok");
    return east->reply->game;
}

STORY(clocks_start_after_the_first_move) {
    start_contest(CLOCK(10 * SECOND, 0));
    rig_wait(&rig, 20 * SECOND);
    assert_false(seen(east)->clock_running);
    move(north, "1b");
    assert_true(seen(east)->clock_running);
    assert_int_equal(clock_of(0), 10 * SECOND);
}

STORY(a_turn_costs_its_time_less_the_lag_and_earns_the_increment) {
    start_contest(CLOCK(10 * SECOND, 500));
    move(north, "1b");
    rig_wait(&rig, 3 * SECOND);
    move(south, "2c");
    assert_int_equal(clock_of(1), 7 * SECOND + LAG + 500);
    rig_wait(&rig, LAG / 2);
    move(north, "1c");
    assert_int_equal(clock_of(0), 10 * SECOND + 500);
}

STORY(a_clock_runs_out_with_no_one_sending_anything) {
    start_contest(CLOCK(SECOND, 0));
    move(north, "1b");
    rig_wait(&rig, SECOND + LAG - 1);
    assert_in_play(east);
    rig_wait(&rig, 1);
    assert_result(south, "north", "timeout");
    assert_result(east, "north", "timeout");
}

STORY(a_move_that_beats_the_timer_but_not_the_clock_is_too_late) {
    start_contest(CLOCK(SECOND, 0));
    move(north, "1b");
    rig_wait(&rig, SECOND);
    rig_jump(&rig, LAG);
    send_move(south, south->entered, "2c");
    client_deliver(south);
    assert_answer(south, "game_over");
}

STORY(a_move_is_timed_when_it_arrives_and_a_slow_disk_is_charged_to_no_one) {
    start_contest(CLOCK(2 * SECOND, 0));
    move(north, "1b");
    rig_wait(&rig, SECOND);
    send_move(south, south->entered, "2c");
    client_deliver(south);
    for (int i = 0; i < 100; i++) {
        rig_flush(&rig);
        rig_jump(&rig, 100);
    }
    assert_true(client_read(north));
    assert_string_equal(north->notice, "paused");
    assert_answer(south, "ok");
    assert_string_equal(north->notice, "resumed");
    assert_int_equal(clock_of(1), SECOND + LAG);
    assert_int_equal(clock_of(0), 2 * SECOND);
}

STORY(a_stall_is_charged_to_no_one) {
    start_contest(CLOCK(2 * SECOND, 0));
    move(north, "1b");
    rig_jump(&rig, 10 * MINUTE);
    move(south, "2c");
    assert_int_equal(clock_of(1), 2 * SECOND);
}

STORY(after_a_restart_clocks_wait_for_both_players) {
    start_contest(CLOCK(10 * SECOND, 0));
    move(north, "1b");
    rig_wait(&rig, SECOND + LAG);
    move(south, "2c");
    crash_for(DAY);
    join(north);
    rig_wait(&rig, 59 * SECOND);
    assert_false(seen(north)->clock_running);
    join(south);
    assert_true(seen(north)->clock_running);
    assert_int_equal(clock_of(0), 10 * SECOND);
    assert_int_equal(clock_of(1), 9 * SECOND);
}

STORY(a_player_who_does_not_come_back_after_a_restart_forfeits) {
    start_contest(CLOCK(10 * SECOND, 0));
    move(north, "1b");
    crash_for(SECOND);
    join(south);
    rig_wait(&rig, MINUTE);
    assert_result(south, "south", "abandoned");
}

STORY(players_who_come_back_by_turns_cannot_hold_the_clocks_for_ever) {
    start_contest(CLOCK(10 * SECOND, 0));
    move(north, "1b");
    crash_for(SECOND);
    join(south);
    rig_wait(&rig, 40 * SECOND);
    client_drop(south);
    rig_wait(&rig, SECOND);
    join(north);
    assert_false(seen(north)->clock_running);
    rig_wait(&rig, 20 * SECOND);
    assert_true(seen(north)->clock_running);
    rig_wait(&rig, 11 * SECOND);
    assert_result(north, "north", "timeout");
}

STORY(if_neither_comes_back_no_one_wins_and_no_rating_changes) {
    start_contest(CLOCK(10 * SECOND, 0));
    move(north, "1b");
    move(south, "2c");
    crash_for(SECOND);
    rig_wait(&rig, MINUTE);
    watch(east);
    assert_result(east, "", "abandoned");
    /* A rated draw would leave these equals on 1500 too. */
    assert_false(archived_game()->rated);
}

STORY(a_minute_away_from_a_timed_game_forfeits_it) {
    start_contest(CLOCK(10 * MINUTE, 0));
    move(north, "1b");
    move(south, "2b");
    client_drop(north);
    rig_wait(&rig, MINUTE - 1 - SIGN_IN_MS);
    join(north);
    client_drop(north);
    rig_wait(&rig, MINUTE - 1);
    assert_in_play(east);
    rig_wait(&rig, 1);
    assert_result(east, "south", "abandoned");
    assert_string_equal(archived_game()->result->reason, "abandoned");
}

STORY(an_untimed_game_leaves_memory_and_waits_for_days) {
    start_contest(NULL);
    move(north, "1b");
    for (size_t i = 0; i < rig.client_count; i++) client_drop(rig.clients[i]);
    rig_wait(&rig, 3 * DAY);
    assert_int_equal(core_stats(rig.core)->rooms, 0);
    join(south);
    move(south, "2c");
}

STORY(a_room_where_no_one_moved_expires) {
    PLAY(north, "graze", .room = wire_text("lawn"));
    client_drop(north);
    rig_wait(&rig, 2 * DAY);
    send_join(south, "lawn", "", false);
    assert_answer(south, "no_such_room");
}

STORY(a_game_whose_only_moves_are_in_the_journal_does_not_expire) {
    start_contest(NULL);
    move(north, "1b");
    crash_for(2 * DAY);
    rig_wait(&rig, 2 * DAY);
    join(south);
    assert_int_equal(seen(south)->board.state.ply, 1);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(clocks_start_after_the_first_move),
        TELL(a_turn_costs_its_time_less_the_lag_and_earns_the_increment),
        TELL(a_clock_runs_out_with_no_one_sending_anything),
        TELL(a_move_that_beats_the_timer_but_not_the_clock_is_too_late),
        TELL(a_move_is_timed_when_it_arrives_and_a_slow_disk_is_charged_to_no_one),
        TELL(a_stall_is_charged_to_no_one),
        TELL(after_a_restart_clocks_wait_for_both_players),
        TELL(a_player_who_does_not_come_back_after_a_restart_forfeits),
        TELL(players_who_come_back_by_turns_cannot_hold_the_clocks_for_ever),
        TELL(if_neither_comes_back_no_one_wins_and_no_rating_changes),
        TELL(a_minute_away_from_a_timed_game_forfeits_it),
        TELL(an_untimed_game_leaves_memory_and_waits_for_days),
        TELL(a_room_where_no_one_moved_expires),
        TELL(a_game_whose_only_moves_are_in_the_journal_does_not_expire),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
