/* A request whose answer was lost is sent again, and has its effect once. */
#include "story.h"

#define SEND_PLAY(client, title, ...)                                                              \
    SEND(client, PLAY, Play, play, .game = wire_text(title), .ticket = 7, __VA_ARGS__)

/* The request is committed, and its answer never arrives. */
static void lose_answer(struct client *client) {
    client->deaf = true;
    rig_settle(&rig);
    client_drop(client);
    client->deaf = false;
}

static void resend(struct client *client, const char *code) {
    sign_in(client);
    assert_int_equal(client_resend(client), 1);
    assert_answer(client, code);
}

static size_t count_games(struct client *client) {
    SEND(client, LIST_ROOMS, ListRooms, list_rooms, .mine = true);
    assert_answer(client, "ok");
    return client->reply->rooms->n_rooms;
}

STORY(a_resent_play_against_a_bot_makes_one_room) {
    SEND_PLAY(north, "graze", .bot_level = wire_text("easy"));
    lose_answer(north);
    resend(north, "ok");
    assert_in_play(north);
    assert_int_equal(count_games(north), 1);
}

STORY(a_resent_private_play_finds_its_room_after_a_crash) {
    SEND_PLAY(north, "graze", .room = wire_text("lawn"), .is_private = true);
    lose_answer(north);
    crash_for(SECOND);
    resend(north, "ok");
    assert_int_equal(strlen(north->entered->secret), 32);
    assert_int_equal(count_games(north), 1);
}

STORY(a_resent_search_goes_back_to_the_opponent_that_it_found) {
    PLAY(south, "graze", .ticket = 7);
    SEND_PLAY(north, "graze", .rated = false);
    lose_answer(north);
    crash_for(SECOND);
    resend(north, "ok");
    assert_in_play(north);
    assert_string_equal(seen(north)->seats[0].name, "south");
}

STORY(a_resent_play_that_never_arrived_makes_its_room) {
    PLAY(north, "graze", .is_private = true, .ticket = 6);
    SEND_PLAY(north, "graze", .is_private = true);
    client_drop(north);
    resend(north, "ok");
    assert_int_equal(count_games(north), 2);
}

static int challenges;

static void count_challenge(void *context, const Meadow__Event *event) {
    (void)context;
    challenges += event->kind_case == MEADOW__EVENT__KIND_CHALLENGE;
}

STORY(a_challenge_cut_off_while_it_is_stored_is_delivered_when_resent) {
    rig.watcher.sent = count_challenge;
    SEND_PLAY(north, "graze", .opponent = wire_text("south"));
    client_deliver(north);
    client_drop(north);
    resend(north, "ok");
    assert_int_equal(challenges, 1);
    assert_int_equal(count_games(north), 1);
}

STORY(a_challenge_in_a_named_room_is_also_delivered_when_resent) {
    challenges = 0;
    rig.watcher.sent = count_challenge;
    SEND_PLAY(north, "graze", .room = wire_text("lawn"), .opponent = wire_text("south"));
    client_deliver(north);
    client_drop(north);
    resend(north, "ok");
    assert_int_equal(challenges, 1);
}

STORY(a_search_that_is_paired_while_it_is_resent_gets_one_game) {
    PLAY(north, "graze", .ticket = 7);
    client_drop(north);
    PLAY(south, "graze", .ticket = 8);
    send_join(sign_in(north), north->entered->room, "", true);
    assert_answer(north, "ok");
    struct client *again = another_terminal(north);
    SEND_PLAY(again, "graze", .resent = true);
    client_deliver(again);
    rig_flush(&rig);
    rig_write(&rig);
    rig_jump(&rig, SECOND);
    rig_flush(&rig);
    assert_answer(again, "ok");
    assert_int_equal(count_games(again), 1);
    assert_in_play(again);
}

STORY(a_resent_draw_does_not_renew_a_declined_offer) {
    start_contest(NULL);
    send_about_game(south, south->entered, MEADOW__REQUEST__KIND_DRAW);
    lose_answer(south);
    move(north, "1b");
    join(south);
    assert_int_equal(client_resend(south), 1);
    assert_answer(south, "stale");
    assert_false(seen(north)->seats[1].offers_draw);
}

STORY(ones_own_move_does_not_make_a_draw_stale) {
    start_contest(NULL);
    send_move(north, north->entered, "1b");
    ASK(north, DRAW);
    assert_true(seen(south)->seats[0].offers_draw);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(a_resent_play_against_a_bot_makes_one_room),
        TELL(a_resent_private_play_finds_its_room_after_a_crash),
        TELL(a_resent_search_goes_back_to_the_opponent_that_it_found),
        TELL(a_resent_play_that_never_arrived_makes_its_room),
        TELL(a_challenge_cut_off_while_it_is_stored_is_delivered_when_resent),
        TELL(a_challenge_in_a_named_room_is_also_delivered_when_resent),
        TELL(a_search_that_is_paired_while_it_is_resent_gets_one_game),
        TELL(a_resent_draw_does_not_renew_a_declined_offer),
        TELL(ones_own_move_does_not_make_a_draw_stale),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
