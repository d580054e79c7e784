/* A server that says what a test tells it to, with one client, north. */
#ifndef MEADOW_CLIENT_SCRIPT_H
#define MEADOW_CLIENT_SCRIPT_H

#include "client.h"
#include "client_fixture.h"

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

static inline const meadow_event *expect(enum meadow_event_type type) {
    const meadow_event *event = meadow_wait(client, PATIENCE_MS);
    assert_non_null(event);
    assert_int_equal(meadow_event_type(event), type);
    return event;
}

/* Runs the client until `fd` is readable. It must have no event meanwhile. */
static inline void await(int fd) {
    for (int ms = 0; !is_readable(fd); ms++) {
        assert_true(ms < PATIENCE_MS);
        assert_null(meadow_wait(client, 1));
    }
}

static inline struct bytes read_frame(void) {
    uint8_t header[FRAME_HEADER_BYTES];
    await(peer);
    assert_int_equal(recv(peer, header, sizeof header, MSG_WAITALL), sizeof header);
    size_t size = header[0] << 8 | header[1];
    struct bytes frame = {arena_take(&arena, size), size};
    assert_int_equal(recv(peer, frame.data, size, MSG_WAITALL), size);
    return frame;
}

static inline void write_frame(struct bytes frame) {
    uint8_t header[FRAME_HEADER_BYTES];
    frame_write_header(header, frame.size);
    assert_int_equal(send(peer, header, sizeof header, MSG_NOSIGNAL), sizeof header);
    assert_int_equal(send(peer, frame.data, frame.size, MSG_NOSIGNAL), frame.size);
}

static inline Meadow__Request *read_request(Meadow__Request__KindCase kind) {
    struct bytes frame = read_frame();
    assert_true(noise_open(&channel, &frame));
    Meadow__Request *request =
        arena_decode(&arena, &meadow__request__descriptor, frame.data, frame.size);
    assert_int_equal(request->kind_case, kind);
    return request;
}

static inline void send_plaintext(struct bytes plain) {
    uint8_t *frame = arena_take(&arena, FRAME_HEADER_BYTES + plain.size + NOISE_TAG_BYTES);
    size_t size = noise_seal(&channel, plain.data, plain.size, frame);
    write_frame((struct bytes){frame + FRAME_HEADER_BYTES, size - FRAME_HEADER_BYTES});
}

static inline void send_event(Meadow__Event__KindCase kind, void *message) {
    Meadow__Envelope *envelope = MESSAGE(envelope);
    envelope->n_events = 1;
    envelope->events = arena_messages(&arena, &meadow__event__descriptor, 1);
    envelope->events[0]->kind_case = kind;
    envelope->events[0]->reply = message;
    send_plaintext(arena_encode(&arena, &envelope->base));
}

static inline void send_reply(uint32_t id, Meadow__Reply__KindCase kind, void *message) {
    Meadow__Reply *reply = MESSAGE(reply);
    reply->id = id;
    reply->kind_case = kind;
    reply->error = message;
    send_event(MEADOW__EVENT__KIND_REPLY, reply);
}

static inline Meadow__Error *error_of(char *code, char *message) {
    Meadow__Error *error = MESSAGE(error);
    error->code = code;
    error->message = message;
    return error;
}

static inline Meadow__Error *temporary_error(char *code) {
    Meadow__Error *error = error_of(code, "Not now.");
    error->temporary = true;
    return error;
}

/* Takes the next connection, and returns its first frame. */
static inline struct bytes pick_up(void) {
    await(listener);
    peer = accept(listener, NULL, NULL);
    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return read_frame();
}

static inline void prove_key(struct noise_handshake *handshake) {
    uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
    noise_handshake_start(handshake, NOISE_SERVER, &server_key);
    assert_true(noise_handshake_read(handshake, pick_up()));
    write_frame((struct bytes){message, noise_handshake_write(handshake, message)});
}

static inline Meadow__Request *shake_hands(void) {
    struct noise_handshake handshake;
    prove_key(&handshake);
    assert_true(noise_handshake_read(&handshake, read_frame()));
    noise_handshake_finish(&handshake, &channel);
    return read_request(MEADOW__REQUEST__KIND_HELLO);
}

static inline void welcome(void) {
    Meadow__Welcome *welcome = MESSAGE(welcome);
    welcome->name = "north";
    welcome->n_blocked = 1;
    welcome->blocked = (char *[]){"west"};
    send_reply(shake_hands()->id, MEADOW__REPLY__KIND_WELCOME, welcome);
    expect(MEADOW_EVENT_CONNECTED);
}

static inline void hang_up(void) {
    close(peer);
    peer = -1;
    expect(MEADOW_EVENT_DISCONNECTED);
}

static inline void send_entered(Meadow__Request__KindCase kind, char *room) {
    Meadow__Entered *entered = MESSAGE(entered);
    entered->room = room;
    entered->seated = true;
    send_reply(read_request(kind)->id, MEADOW__REPLY__KIND_ENTERED, entered);
}

static inline Meadow__State *garden_state(uint32_t turn) {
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
    return state;
}

static inline const meadow_room *send_garden(uint32_t turn) {
    send_event(MEADOW__EVENT__KIND_STATE, garden_state(turn));
    return meadow_event_room(expect(MEADOW_EVENT_STATE));
}

static inline const meadow_room *sit_down(void) {
    welcome();
    meadow_join(client, "lawn");
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    expect(MEADOW_EVENT_REPLY);
    const meadow_room *room = send_garden(1);
    expect(MEADOW_EVENT_YOUR_TURN);
    return room;
}

static inline int start(void **state) {
    (void)state;
    noise_keypair_generate(&server_key);
    listener = listen_anywhere(address);
    client = open_client(address, NULL, "north");
    return 0;
}

static inline int finish(void **state) {
    (void)state;
    meadow_close(client);
    if (peer >= 0) close(peer);
    peer = -1;
    arena_free(&arena);
    return close(listener);
}

#define SCRIPTED(test) cmocka_unit_test_setup_teardown(test, start, finish)

#endif
