/* libmeadow against a scripted server, for what a sound server never does. */
#include "client_script.h"

static void a_changed_key_stops_the_client_before_it_shows_its_own(void **state) {
    (void)state;
    struct noise_handshake handshake;
    welcome();
    hang_up();
    uint32_t id = meadow_list_keys(client);
    noise_keypair_generate(&server_key);
    prove_key(&handshake);
    assert_int_equal(meadow_event_request(expect(MEADOW_EVENT_REPLY)), id);
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_STOPPED)), "key_changed");
    assert_int_equal(recv(peer, &id, 1, 0), 0);
    assert_int_equal(meadow_list_keys(client), 0);
    assert_null(meadow_wait(client, -1));
}

static void an_address_that_fails_gives_way_to_the_next(void **state) {
    (void)state;
    struct sockaddr_in second;
    struct addrinfo next = {.ai_family = AF_INET,
                            .ai_socktype = SOCK_STREAM,
                            .ai_addr = (struct sockaddr *)&second,
                            .ai_addrlen = sizeof second};
    client->connection.untried = &next;
    int first = listener;
    listener = listen_anywhere(address);
    assert_int_equal(getsockname(listener, next.ai_addr, &next.ai_addrlen), 0);
    close(first); /* Resets the connection that it had not accepted. */
    welcome();
    assert_int_equal(meadow_fd_serial(client), 2);
}

static void refuse(void) {
    Meadow__Goodbye *goodbye = MESSAGE(goodbye);
    goodbye->reason = error_of("server_full", "No \033[2Jroom.");
    write_frame((struct bytes){0});
    write_frame(arena_encode(&arena, &goodbye->base));
    close(peer);
    peer = -1;
}

static void a_refusal_fails_the_first_connection(void **state) {
    (void)state;
    pick_up();
    refuse();
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_STOPPED)), "(server_full): No ?[2Jroom.");
}

static void a_refusal_can_answer_the_end_of_the_handshake(void **state) {
    (void)state;
    shake_hands();
    refuse();
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_STOPPED)), "refused");
}

static void a_refusal_cannot_stop_a_client_from_coming_back(void **state) {
    (void)state;
    welcome();
    hang_up();
    pick_up();
    refuse();
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_NOTICE)), "refused");
    welcome();
}

static void another_protocol_is_named_as_such(void **state) {
    (void)state;
    pick_up();
    assert_int_equal(write(peer, "HTTP/1.1 400\r\n", 14), 14);
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_STOPPED)), "is not a Meadow server");
}

static void your_turn_comes_again_only_if_it_went_to_someone_else(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    send_garden(1);
    send_garden(0);
    send_garden(1);
    send_garden(2);
    send_garden(1);
    expect(MEADOW_EVENT_YOUR_TURN);

    uint32_t id = meadow_move(client, room, "rose");
    send_garden(2);
    send_garden(1);
    send_reply(id, MEADOW__REPLY__KIND_ERROR, error_of("not_your_turn", ""));
    expect(MEADOW_EVENT_REPLY);
    expect(MEADOW_EVENT_YOUR_TURN);
    assert_null(meadow_next(client));
}

static void a_gap_brings_one_new_snapshot(void **state) {
    (void)state;
    sit_down();
    Meadow__Moved *moved = MESSAGE(moved);
    moved->room = "lawn";
    for (moved->sequence = 2; moved->sequence < 5; moved->sequence++)
        send_event(MEADOW__EVENT__KIND_MOVED, moved);
    send_entered(MEADOW__REQUEST__KIND_WATCH, "lawn");
    assert_int_equal(meadow_room_my_seat(send_garden(2)), 0);
    assert_null(meadow_next(client));
    assert_false(is_readable(peer));
}

static void chat_is_cleaned_and_the_blocked_and_muted_are_dropped(void **state) {
    (void)state;
    sit_down();
    assert_true(meadow_mute(client, "EAST", true));
    Meadow__Chat *chat = MESSAGE(chat);
    chat->room = "lawn";
    chat->text = "h\xc3\xa9 \033]0;x\a\xff";
    for (char **from = (char *[]){"west", "east", "south", NULL}; *from; from++) {
        chat->from = *from;
        send_event(MEADOW__EVENT__KIND_CHAT, chat);
    }
    const meadow_event *event = expect(MEADOW_EVENT_CHAT);
    assert_string_equal(meadow_event_from(event), "south");
    assert_string_equal(meadow_event_text(event), "h\xc3\xa9 ?]0;x??");
}

static void the_seat_is_retaken_before_a_move_is_resent_and_chat_is_not(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    uint32_t say = meadow_say(client, room, "hello"), move = meadow_move(client, room, "1");
    hang_up();
    const meadow_event *event = expect(MEADOW_EVENT_REPLY);
    assert_int_equal(meadow_event_request(event), say);
    assert_string_equal(meadow_event_code(event), "disconnected");
    welcome();
    const Meadow__Request *first_try = read_request(MEADOW__REQUEST__KIND_JOIN);
    assert_true(first_try->join->resume);
    send_reply(first_try->id, MEADOW__REPLY__KIND_ERROR, temporary_error("rate_limited"));
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    assert_ptr_equal(send_garden(1), room);
    assert_int_equal(read_request(MEADOW__REQUEST__KIND_MOVE)->id, move);
}

static void leaving_a_seat_that_went_during_an_outage_ends_the_room(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    hang_up();
    meadow_leave(client, room);
    welcome();
    Meadow__Error *gone = error_of("not_seated", "");
    send_reply(read_request(MEADOW__REQUEST__KIND_JOIN)->id, MEADOW__REPLY__KIND_ERROR, gone);
    send_reply(read_request(MEADOW__REQUEST__KIND_LEAVE)->id, MEADOW__REPLY__KIND_ERROR, gone);
    assert_null(meadow_event_code(expect(MEADOW_EVENT_REPLY)));
    assert_int_equal(meadow_client_room_count(client), 0);
}

static void requests_are_windowed_and_answered_in_order(void **state) {
    (void)state;
    char long_name[3000] = "";
    memset(long_name, 'x', sizeof long_name - 1);
    welcome();
    uint32_t first = meadow_list_keys(client), refused = meadow_get_profile(client, long_name);
    while (meadow_list_keys(client)) continue;
    assert_int_equal(meadow_client_unanswered_count(client), MAX_REQUESTS);
    for (int i = 0; i < MAX_IN_FLIGHT; i++) read_request(MEADOW__REQUEST__KIND_LIST_KEYS);
    assert_false(is_readable(peer));
    send_reply(first, MEADOW__REPLY__KIND__NOT_SET, NULL);
    assert_int_equal(meadow_event_request(expect(MEADOW_EVENT_REPLY)), first);
    assert_int_equal(meadow_event_request(expect(MEADOW_EVENT_REPLY)), refused);
    read_request(MEADOW__REQUEST__KIND_LIST_KEYS);
}

static void an_invite_to_another_server_is_not_sent(void **state) {
    (void)state;
    welcome();
    meadow_watch(client, "meadow://a:1/lawn?key=00112233445566778899aabbccddeeff");
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_REPLY)), "wrong_key");
    assert_false(is_readable(peer));
}

static void silence_brings_a_heartbeat_and_then_a_reconnect(void **state) {
    (void)state;
    welcome();
    client->connection.heard_ms -= 10000;
    struct bytes frame = read_frame();
    assert_true(noise_open(&channel, &frame));
    assert_int_equal(frame.size, 0);
    assert_true(meadow_timeout_ms(client) > 0);
    client->connection.heard_ms -= 15000;
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_DISCONNECTED)), "stopped answering");
}

static void a_damaged_message_brings_a_reconnect(void **state) {
    (void)state;
    welcome();
    send_plaintext((struct bytes){(uint8_t[]){0xff}, 1});
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_DISCONNECTED)), "bad_server");
    close(peer);
    welcome();
    write_frame((struct bytes){(uint8_t[32]){0}, 32});
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_DISCONNECTED)), "bad_server");
}

static void a_move_against_the_rules_is_told_and_brings_a_snapshot(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    Meadow__Moved *moved = MESSAGE(moved);
    moved->room = "lawn";
    moved->sequence = moved->ply = 1;
    moved->move = "\033[2J";
    send_event(MEADOW__EVENT__KIND_MOVED, moved);
    const meadow_event *event = expect(MEADOW_EVENT_NOTICE);
    assert_string_equal(meadow_event_code(event), "out_of_step");
    assert_null(strchr(meadow_event_text(event), '\033'));
    send_entered(MEADOW__REQUEST__KIND_WATCH, "lawn");
    assert_ptr_equal(send_garden(2), room);
}

static void a_room_that_goes_before_its_first_state_is_told_as_left(void **state) {
    (void)state;
    welcome();
    meadow_join(client, "lawn");
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    expect(MEADOW_EVENT_REPLY);
    hang_up();
    welcome();
    send_reply(read_request(MEADOW__REQUEST__KIND_JOIN)->id, MEADOW__REPLY__KIND_ERROR,
               error_of("no_such_room", ""));
    assert_string_equal(meadow_room_name(meadow_event_room(expect(MEADOW_EVENT_LEFT))), "lawn");
}

static void a_repeat_that_finds_its_job_done_succeeds(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    uint32_t removal = meadow_remove(client, room, "south");
    uint32_t decline = meadow_decline(client, "pond"), bot = meadow_add_bot(client, room, "easy");
    hang_up();
    welcome();
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    read_request(MEADOW__REQUEST__KIND_REMOVE);
    send_reply(removal, MEADOW__REPLY__KIND_ERROR, error_of("no_such_player", ""));
    send_reply(decline, MEADOW__REPLY__KIND_ERROR, error_of("no_such_room", ""));
    send_reply(bot, MEADOW__REPLY__KIND_ERROR, error_of("room_full", ""));
    assert_null(meadow_event_code(expect(MEADOW_EVENT_REPLY)));
    assert_null(meadow_event_code(expect(MEADOW_EVENT_REPLY)));
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_REPLY)), "room_full");

    send_reply(meadow_decline(client, "pond"), MEADOW__REPLY__KIND_ERROR,
               error_of("no_such_room", ""));
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_REPLY)), "no_such_room");
}

static void a_move_time_is_never_asked_of_a_server_that_would_ignore_it(void **state) {
    (void)state;
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_setup_set_clock(setup, 60000, 0);
    meadow_setup_set_move_time(setup, 500);
    meadow_play(client, setup);
    welcome();
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_REPLY)), "old_server");
    assert_false(is_readable(peer));

    hang_up();
    meadow_play(client, setup);
    meadow_setup_free(setup);
    Meadow__Welcome *newer = MESSAGE(welcome);
    newer->n_features = 2;
    newer->features = (char *[]){"move_time", "eclipses"};
    send_reply(shake_hands()->id, MEADOW__REPLY__KIND_WELCOME, newer);
    expect(MEADOW_EVENT_CONNECTED);
    assert_int_equal(read_request(MEADOW__REQUEST__KIND_PLAY)->play->clock->move_ms, 500);
}

/* North plants a rose in game "one", and the connection breaks. The room then has game "two". */
static uint32_t come_back_to_another_game(void) {
    sit_down();
    Meadow__State *next = garden_state(2);
    next->n_players = 1;
    next->players = arena_messages(&arena, &meadow__player__descriptor, 1);
    send_event(MEADOW__EVENT__KIND_STATE, next);
    expect(MEADOW_EVENT_STATE);
    Meadow__Moved *moved = MESSAGE(moved);
    moved->room = "lawn";
    moved->sequence = moved->ply = moved->mover = 1;
    moved->move = "2";
    send_event(MEADOW__EVENT__KIND_MOVED, moved);
    expect(MEADOW_EVENT_MOVED);
    hang_up();
    welcome();
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    next->game_id = "two";
    send_event(MEADOW__EVENT__KIND_STATE, next);
    expect(MEADOW_EVENT_STATE);
    const Meadow__Request *request = read_request(MEADOW__REQUEST__KIND_GET_GAME);
    assert_memory_equal(request->get_game->game_id.data, "one", 3);
    return request->id;
}

static void a_game_whose_record_has_other_moves_is_told_as_lost(void **state) {
    (void)state;
    send_reply(come_back_to_another_game(), MEADOW__REPLY__KIND_ERROR,
               temporary_error("rate_limited"));
    Meadow__GameRecord *record = MESSAGE(game_record);
    record->history = MESSAGE(history);
    record->history->n_moves = 2;
    record->history->moves = (char *[]){"3", "2"};
    send_reply(read_request(MEADOW__REQUEST__KIND_GET_GAME)->id, MEADOW__REPLY__KIND_GAME, record);
    const meadow_event *event = expect(MEADOW_EVENT_NOTICE);
    assert_string_equal(meadow_event_code(event), "moves_lost");
    assert_contains(meadow_event_text(event), "one had 1 move, but the server now has other moves");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPTED(a_changed_key_stops_the_client_before_it_shows_its_own),
        SCRIPTED(an_address_that_fails_gives_way_to_the_next),
        SCRIPTED(a_refusal_fails_the_first_connection),
        SCRIPTED(a_refusal_can_answer_the_end_of_the_handshake),
        SCRIPTED(a_damaged_message_brings_a_reconnect),
        SCRIPTED(a_move_against_the_rules_is_told_and_brings_a_snapshot),
        SCRIPTED(a_room_that_goes_before_its_first_state_is_told_as_left),
        SCRIPTED(a_refusal_cannot_stop_a_client_from_coming_back),
        SCRIPTED(another_protocol_is_named_as_such),
        SCRIPTED(your_turn_comes_again_only_if_it_went_to_someone_else),
        SCRIPTED(a_gap_brings_one_new_snapshot),
        SCRIPTED(chat_is_cleaned_and_the_blocked_and_muted_are_dropped),
        SCRIPTED(the_seat_is_retaken_before_a_move_is_resent_and_chat_is_not),
        SCRIPTED(leaving_a_seat_that_went_during_an_outage_ends_the_room),
        SCRIPTED(a_repeat_that_finds_its_job_done_succeeds),
        SCRIPTED(a_move_time_is_never_asked_of_a_server_that_would_ignore_it),
        SCRIPTED(a_game_whose_record_has_other_moves_is_told_as_lost),
        SCRIPTED(requests_are_windowed_and_answered_in_order),
        SCRIPTED(an_invite_to_another_server_is_not_sent),
        SCRIPTED(silence_brings_a_heartbeat_and_then_a_reconnect),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
