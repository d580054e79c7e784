/* No game waits on someone who is not there, and no clock starts on them. */
#include "story.h"

#define MOVE_TIME(ms) MESSAGE(Clock, clock, .move_ms = (ms))

enum { LAG_MS = 100, FIRST_MOVE_MS = 30 * SECOND };

static void assert_waiting_alone(const struct client *client) {
    assert_int_equal(seen(client)->phase, MEADOW__PHASE__PHASE_WAITING);
    assert_int_equal(seen(client)->seat_count, 1);
}

static void challenge_south(Meadow__Clock *clock) {
    PLAY(north, "graze", .room = wire_text("lawn"), .opponent = wire_text("south"), .clock = clock);
}

static void finish_timed_game(void) {
    start_contest(CLOCK(MINUTE, 0));
    ASK(south, RESIGN);
}

/* From a second device, against the server's bot. */
static void get_busy(const struct client *client) {
    struct client *other = another_terminal(client);
    PLAY(other, "graze", .bot_level = wire_text("easy"), .clock = CLOCK(MINUTE, 0));
}

STORY(each_player_has_thirty_seconds_for_a_first_move) {
    start_contest(CLOCK(10 * MINUTE, 0));
    rig_wait(&rig, FIRST_MOVE_MS + LAG_MS - 1);
    move(north, "1b");
    rig_wait(&rig, FIRST_MOVE_MS + LAG_MS - 1);
    assert_in_play(east);
    rig_wait(&rig, 1);
    assert_result(east, "", "aborted");
    assert_false(seen(east)->rated);
}

STORY(a_move_time_limits_every_move_and_is_kept_through_a_crash) {
    start_contest(MOVE_TIME(2 * SECOND));
    rig_wait(&rig, 2 * SECOND);
    move(north, "1b");
    crash_for(MINUTE);
    join(north);
    join(south);
    rig_wait(&rig, 2 * SECOND);
    move(south, "2b");
    rig_wait(&rig, 2 * SECOND + LAG_MS - 1);
    assert_in_play(south);
    rig_wait(&rig, 1);
    assert_result(south, "south", "timeout");
}

STORY(a_move_time_applies_to_the_first_move_and_beside_a_clock) {
    start_contest(MESSAGE(Clock, clock, .base_ms = MINUTE, .move_ms = SECOND));
    rig_wait(&rig, SECOND + LAG_MS);
    assert_result(east, "south", "timeout");
}

STORY(searches_with_different_move_times_are_not_paired) {
    PLAY(north, "graze", .clock = MOVE_TIME(SECOND));
    PLAY(south, "graze", .clock = MOVE_TIME(2 * SECOND));
    assert_waiting_alone(south);
}

STORY(abort_works_until_both_have_moved) {
    start_contest(NULL);
    move(north, "1b");
    ASK(north, ABORT);
    assert_result(east, "", "aborted");
    ASK(north, AGAIN);
    ASK(south, AGAIN);
    move(south, "1b");
    move(north, "2b");
    send_about_game(south, south->entered, MEADOW__REQUEST__KIND_ABORT);
    assert_answer(south, "not_allowed");
    ASK(south, LEAVE);
    assert_result(east, "north", "resigned");
}

STORY(an_untimed_challenge_outlasts_its_maker_until_they_leave_it) {
    challenge_south(NULL);
    client_drop(north);
    join(north);
    assert_string_equal(south->notice, "");
    ASK(north, LEAVE);
    assert_string_equal(south->notice, "withdrawn");
}

STORY(a_timed_challenge_that_outlives_a_crash_needs_its_maker_back) {
    challenge_south(CLOCK(MINUTE, 0));
    crash_for(SECOND);
    send_join(sign_in(south), "lawn", "", false);
    assert_answer(south, "not_online");
    join(north);
    join(south);
    assert_in_play(south);
}

STORY(a_challenge_is_withdrawn_when_a_bot_takes_the_seat) {
    challenge_south(NULL);
    SEND(north, ADD_BOT, AddBot, add_bot, .room = wire_text("lawn"), .level = wire_text("easy"));
    assert_answer(north, "ok");
    assert_string_equal(south->notice, "withdrawn");
}

STORY(a_timed_challenge_and_a_search_lapse_when_their_maker_gets_busy) {
    challenge_south(CLOCK(MINUTE, 0));
    PLAY(north, "graze", .clock = CLOCK(MINUTE, 0));
    get_busy(north);
    assert_string_equal(north->left, "lapsed");
    assert_string_equal(south->notice, "withdrawn");
    PLAY(east, "graze", .clock = CLOCK(MINUTE, 0));
    assert_waiting_alone(east);
}

STORY(whoever_comes_to_a_timed_room_waits_for_its_absent_maker) {
    PLAY(north, "graze", .room = wire_text("lawn"), .clock = CLOCK(MINUTE, 0));
    client_drop(north);
    join(south);
    assert_waiting_alone(south);
    send_join(sign_in(north), "lawn", "", true);
    assert_answer(north, "ok");
    assert_in_play(south);
}

STORY(an_offer_of_a_timed_rematch_lapses_when_its_maker_goes) {
    finish_timed_game();
    ASK(north, AGAIN);
    client_drop(north);
    join(north);
    ASK(south, AGAIN);
    assert_result(south, "north", "resigned");
}

STORY(an_offer_of_a_timed_rematch_lapses_when_its_maker_gets_busy) {
    finish_timed_game();
    ASK(north, AGAIN);
    get_busy(north);
    ASK(south, AGAIN);
    assert_result(south, "north", "resigned");
    ASK(north, AGAIN);
    assert_in_play(south);
}

STORY(a_newcomer_does_not_start_a_clock_on_someone_who_has_moved_on) {
    finish_timed_game();
    ASK(south, LEAVE);
    get_busy(north);
    join(east);
    assert_waiting_alone(east);
    assert_string_equal(north->left, "lapsed");
}

STORY(whoever_offers_hears_that_it_was_declined) {
    start_contest(NULL);
    ASK(north, DRAW);
    ASK(south, DECLINE_OFFER);
    assert_string_equal(north->notice, "offer_declined");
    ASK(south, DRAW);
    assert_in_play(south);
    PLAY(east, "graze", .bot_level = wire_text("easy"));
    ASK(east, DRAW);
    assert_string_equal(east->notice, "offer_declined");
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(each_player_has_thirty_seconds_for_a_first_move),
        TELL(a_move_time_limits_every_move_and_is_kept_through_a_crash),
        TELL(a_move_time_applies_to_the_first_move_and_beside_a_clock),
        TELL(searches_with_different_move_times_are_not_paired),
        TELL(abort_works_until_both_have_moved),
        TELL(an_untimed_challenge_outlasts_its_maker_until_they_leave_it),
        TELL(a_timed_challenge_that_outlives_a_crash_needs_its_maker_back),
        TELL(a_challenge_is_withdrawn_when_a_bot_takes_the_seat),
        TELL(a_timed_challenge_and_a_search_lapse_when_their_maker_gets_busy),
        TELL(whoever_comes_to_a_timed_room_waits_for_its_absent_maker),
        TELL(an_offer_of_a_timed_rematch_lapses_when_its_maker_goes),
        TELL(an_offer_of_a_timed_rematch_lapses_when_its_maker_gets_busy),
        TELL(a_newcomer_does_not_start_a_clock_on_someone_who_has_moved_on),
        TELL(whoever_offers_hears_that_it_was_declined),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
