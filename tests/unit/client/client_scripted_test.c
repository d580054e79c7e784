/* libmeadow against a scripted server, for what a sound server never does. */
#include "client_fixture.h"
#include "lib_client.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sodium.h>

#define MESSAGE(type) arena_message(&arena, &meadow__##type##__descriptor)

static struct arena arena;
static struct noise_keypair server_key;
static struct noise_channel channel;
static int listener, peer = -1;
static char address[SCRATCH_SIZE];
static meadow_client *client;

static const meadow_event *expect(enum meadow_event_type type) {
    const meadow_event *event = meadow_wait(client, PATIENCE_MS);
    assert_non_null(event);
    assert_int_equal(meadow_event_type(event), type);
    return event;
}

/* Runs the client until `fd` is readable. It must have no event meanwhile. */
static void await(int fd) {
    for (int ms = 0; !is_readable(fd); ms++) {
        assert_true(ms < PATIENCE_MS);
        assert_null(meadow_wait(client, 1));
    }
}

static struct bytes read_frame(void) {
    uint8_t header[FRAME_HEADER_BYTES];
    await(peer);
    assert_int_equal(recv(peer, header, sizeof header, MSG_WAITALL), sizeof header);
    size_t size = header[0] << 8 | header[1];
    struct bytes frame = {arena_take(&arena, size), size};
    assert_int_equal(recv(peer, frame.data, size, MSG_WAITALL), size);
    return frame;
}

static void write_frame(struct bytes frame) {
    uint8_t header[FRAME_HEADER_BYTES];
    frame_write_header(header, frame.size);
    assert_int_equal(send(peer, header, sizeof header, MSG_NOSIGNAL), sizeof header);
    assert_int_equal(send(peer, frame.data, frame.size, MSG_NOSIGNAL), frame.size);
}

static Meadow__Request *read_request(Meadow__Request__KindCase kind) {
    struct bytes frame = read_frame();
    assert_true(noise_open(&channel, &frame));
    Meadow__Request *request =
        arena_decode(&arena, &meadow__request__descriptor, frame.data, frame.size);
    assert_int_equal(request->kind_case, kind);
    return request;
}

static void send_event(Meadow__Event__KindCase kind, void *message) {
    Meadow__Envelope *envelope = MESSAGE(envelope);
    envelope->n_events = 1;
    envelope->events = arena_messages(&arena, &meadow__event__descriptor, 1);
    envelope->events[0]->kind_case = kind;
    envelope->events[0]->reply = message;
    struct bytes plain = arena_encode(&arena, &envelope->base);
    uint8_t *frame = arena_take(&arena, FRAME_HEADER_BYTES + plain.size + NOISE_TAG_BYTES);
    size_t size = noise_seal(&channel, plain.data, plain.size, frame);
    write_frame((struct bytes){frame + FRAME_HEADER_BYTES, size - FRAME_HEADER_BYTES});
}

static void send_reply(uint32_t id, Meadow__Reply__KindCase kind, void *message) {
    Meadow__Reply *reply = MESSAGE(reply);
    reply->id = id;
    reply->kind_case = kind;
    reply->error = message;
    send_event(MEADOW__EVENT__KIND_REPLY, reply);
}

static Meadow__Error *error_of(char *code, char *message) {
    Meadow__Error *error = MESSAGE(error);
    error->code = code;
    error->message = message;
    return error;
}

/* Takes the next connection, and returns its first frame. */
static struct bytes pick_up(void) {
    await(listener);
    peer = accept(listener, NULL, NULL);
    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return read_frame();
}

static void prove_key(struct noise_handshake *handshake) {
    uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
    noise_handshake_start(handshake, NOISE_SERVER, &server_key);
    assert_true(noise_handshake_read(handshake, pick_up()));
    write_frame((struct bytes){message, noise_handshake_write(handshake, message)});
}

static void welcome(void) {
    struct noise_handshake handshake;
    prove_key(&handshake);
    assert_true(noise_handshake_read(&handshake, read_frame()));
    noise_handshake_finish(&handshake, &channel);
    Meadow__Welcome *welcome = MESSAGE(welcome);
    welcome->name = "north";
    welcome->n_blocked = 1;
    welcome->blocked = (char *[]){"west"};
    send_reply(read_request(MEADOW__REQUEST__KIND_HELLO)->id, MEADOW__REPLY__KIND_WELCOME, welcome);
    expect(MEADOW_EVENT_CONNECTED);
}

static void hang_up(void) {
    close(peer);
    peer = -1;
    expect(MEADOW_EVENT_DISCONNECTED);
}

static void send_entered(Meadow__Request__KindCase kind) {
    Meadow__Entered *entered = MESSAGE(entered);
    entered->room = "lawn";
    entered->seated = true;
    send_reply(read_request(kind)->id, MEADOW__REPLY__KIND_ENTERED, entered);
}

static const meadow_room *send_garden(uint32_t turn) {
    Meadow__State *state = MESSAGE(state);
    state->room = "lawn";
    state->game = "garden";
    state->game_id = "one";
    state->board = "#........................";
    state->phase = MEADOW__PHASE__PHASE_PLAYING;
    state->turn = turn;
    state->n_seats = 2;
    state->seats = arena_messages(&arena, &meadow__seat__descriptor, 2);
    state->seats[0]->name = "north";
    state->seats[1]->name = "south";
    send_event(MEADOW__EVENT__KIND_STATE, state);
    return meadow_event_room(expect(MEADOW_EVENT_STATE));
}

static const meadow_room *sit_down(void) {
    welcome();
    meadow_join(client, "lawn");
    send_entered(MEADOW__REQUEST__KIND_JOIN);
    expect(MEADOW_EVENT_REPLY);
    const meadow_room *room = send_garden(1);
    expect(MEADOW_EVENT_YOUR_TURN);
    return room;
}

static int start(void **state) {
    (void)state;
    noise_keypair_generate(&server_key);
    listener = listen_anywhere(address);
    client = open_client(address, NULL, "north");
    return 0;
}

static int finish(void **state) {
    (void)state;
    meadow_close(client);
    if (peer >= 0) close(peer);
    peer = -1;
    arena_free(&arena);
    return close(listener);
}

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
    client->link.untried = &next;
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
    pick_up();
    write_frame((struct bytes){0});
    write_frame(arena_encode(&arena, &goodbye->base));
    close(peer);
    peer = -1;
}

static void a_refusal_fails_the_first_connection(void **state) {
    (void)state;
    refuse();
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_STOPPED)), "(server_full): No ?[2Jroom.");
}

static void a_refusal_cannot_stop_a_client_from_coming_back(void **state) {
    (void)state;
    welcome();
    hang_up();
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
    send_entered(MEADOW__REQUEST__KIND_WATCH);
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
    send_reply(first_try->id, MEADOW__REPLY__KIND_ERROR, error_of("rate_limited", ""));
    send_entered(MEADOW__REQUEST__KIND_JOIN);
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
    client->link.heard_ms -= 10000;
    struct bytes frame = read_frame();
    assert_true(noise_open(&channel, &frame));
    assert_int_equal(frame.size, 0);
    assert_true(meadow_timeout_ms(client) > 0);
    client->link.heard_ms -= 15000;
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_DISCONNECTED)), "stopped answering");
}

#define SCRIPTED(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPTED(a_changed_key_stops_the_client_before_it_shows_its_own),
        SCRIPTED(an_address_that_fails_gives_way_to_the_next),
        SCRIPTED(a_refusal_fails_the_first_connection),
        SCRIPTED(a_refusal_cannot_stop_a_client_from_coming_back),
        SCRIPTED(another_protocol_is_named_as_such),
        SCRIPTED(your_turn_comes_again_only_if_it_went_to_someone_else),
        SCRIPTED(a_gap_brings_one_new_snapshot),
        SCRIPTED(chat_is_cleaned_and_the_blocked_and_muted_are_dropped),
        SCRIPTED(the_seat_is_retaken_before_a_move_is_resent_and_chat_is_not),
        SCRIPTED(leaving_a_seat_that_went_during_an_outage_ends_the_room),
        SCRIPTED(requests_are_windowed_and_answered_in_order),
        SCRIPTED(an_invite_to_another_server_is_not_sent),
        SCRIPTED(silence_brings_a_heartbeat_and_then_a_reconnect),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
