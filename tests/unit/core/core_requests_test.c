/* Requests that are odd, wrong or too many. */
#include "story.h"

/* Each starts with the id 1. */
#define SEND_RAW(client, text)                                                                     \
    client_send_bytes(client, (struct bytes){(uint8_t *)"\x08\x01" text, 2 + sizeof(text) - 1})

STORY(a_request_from_a_newer_client_is_refused_and_the_link_lives) {
    SEND_RAW(north, "\xa2\x06\x02\x08\x01"); /* Field 100. */
    assert_answer(north, "unknown_request");
    PLAY(north, "graze", .rated = false);
}

STORY(unknown_fields_in_a_known_request_are_ignored) {
    SEND_RAW(north, "\x22\x0a\x0a\x05graze\xa0\x06\x01"); /* Play, with field 100. */
    assert_answer(north, "ok");
}

STORY(of_two_kinds_in_one_request_the_last_counts) {
    SEND_RAW(north, "\x22\x07\x0a\x05graze\x32\x06\x0a\x04yard"); /* Play, then Watch. */
    assert_answer(north, "no_such_room");
}

STORY(a_kind_that_is_not_a_message_ends_the_link) {
    SEND_RAW(north, "\x18\x01"); /* Move, as a number. */
    rig_settle(&rig);
    assert_null(north->session);
    assert_string_equal(north->notice, "bad_request");
}

STORY(a_nul_does_not_end_a_name) {
    PLAY(north, "graze", .room = wire_text("lawn"));
    SEND(south, JOIN, Join, join, .room = {6, (uint8_t *)"lawn\0x"});
    assert_answer(south, "bad_name");
    SEND(south, PLAY, Play, play, .game = {6, (uint8_t *)"graze"});
    assert_answer(south, "no_such_game");
    SEND(north, DETACH, RoomRef, room_ref, .room = {5, (uint8_t *)"lawn"});
    assert_answer(north, "not_seated");
}

static void ask_at_once(int count) {
    for (int i = 0; i < count; i++) SEND(north, LIST_ROOMS, ListRooms, list_rooms, .mine = true);
    while (client_deliver(north)) continue;
    rig_settle(&rig);
}

STORY(a_client_may_have_128_requests_unanswered) {
    ask_at_once(128);
    assert_answer(north, "ok");
    assert_non_null(north->session);
    ask_at_once(129);
    assert_string_equal(north->notice, "rate_limited");
}

STORY(a_key_signs_in_once_and_under_its_own_name) {
    send_hello(north, "");
    assert_answer(north, "not_allowed");
    struct client *renamed = client_add(&rig, "west", north->key[0]);
    client_connect(renamed);
    send_hello(renamed, "");
    assert_answer(renamed, "wrong_name");
}

STORY(terms_that_cannot_be_met_are_refused) {
    SEND(north, PLAY, Play, play, .game = wire_text("graze"), .bot_level = wire_text("expert"));
    assert_answer(north, "bad_option");
    SEND(north, PLAY, Play, play, .game = wire_text("graze"), .clock = CLOCK(99, 0));
    assert_answer(north, "bad_option");
    PLAY(north, "graze", .room = wire_text("lawn"));
    SEND(south, PLAY, Play, play, .game = wire_text("graze"), .room = wire_text("lawn"),
         .bot_level = wire_text("easy"));
    assert_answer(south, "room_exists");
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(a_request_from_a_newer_client_is_refused_and_the_link_lives),
        TELL(unknown_fields_in_a_known_request_are_ignored),
        TELL(of_two_kinds_in_one_request_the_last_counts),
        TELL(a_kind_that_is_not_a_message_ends_the_link),
        TELL(a_nul_does_not_end_a_name),
        TELL(a_client_may_have_128_requests_unanswered),
        TELL(a_key_signs_in_once_and_under_its_own_name),
        TELL(terms_that_cannot_be_met_are_refused),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
