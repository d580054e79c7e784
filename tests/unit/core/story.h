/* Stories about the core, told on the simulator's rig with the server's default settings. Each
 * starts with north, south and east signed in, and most happen in the room "lawn". */
#ifndef MEADOW_STORY_H
#define MEADOW_STORY_H

#include "sim_client.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SECOND = 1000, MINUTE = 60 * SECOND, DAY = 24 * 60 * MINUTE };
enum { SIGN_IN_MS = 1 }; /* The core spaces the commit after one. */

static struct rig rig;
static struct client *north, *south, *east;

/* Settles, and gives the answer to the client's last request. */
static inline const char *answer(struct client *client) {
    rig_settle(&rig);
    assert_int_equal(client->unanswered.size, 0);
    return client->answer;
}

#define assert_answer(client, code) assert_string_equal(answer(client), code)

static inline struct client *sign_in(struct client *client) {
    client_connect(client);
    send_hello(client, "");
    assert_answer(client, "ok");
    return client;
}

static inline struct client *another_terminal(const struct client *client) {
    return sign_in(client_add(&rig, client->name, client->key[0]));
}

/* The room that the client last entered. */
static inline const struct mirror *seen(const struct client *client) {
    assert_true(client->entered && client->entered->live);
    return &client->entered->mirror;
}

static inline const char *on_turn(const struct client *client) {
    const struct mirror *mirror = seen(client);
    return mirror->turn == MIRROR_NO_SEAT ? "" : mirror->seats[mirror->turn].name;
}

static inline void join(struct client *client) {
    if (!client->session) sign_in(client);
    send_join(client, "lawn", "", false);
    assert_answer(client, "ok");
}

static inline void watch(struct client *client) {
    if (!client->session) sign_in(client);
    send_watch(client, "lawn", "");
    assert_answer(client, "ok");
}

#define PLAY(client, title, ...)                                                                   \
    (SEND(client, PLAY, Play, play, .game = wire_text(title), __VA_ARGS__),                        \
     assert_answer(client, "ok"))
#define CLOCK(base, increment) MESSAGE(Clock, clock, .base_ms = (base), .increment_ms = (increment))

/* A rated game of Graze between north and south, with east watching. */
static inline void start_contest(Meadow__Clock *clock) {
    PLAY(north, "graze", .room = wire_text("lawn"), .clock = clock, .rated = true);
    join(south);
    watch(east);
}

static inline void move(struct client *client, const char *text) {
    send_move(client, client->entered, text);
    assert_answer(client, "ok");
}

#define ASK(client, KIND)                                                                          \
    (send_about_game(client, (client)->entered, MEADOW__REQUEST__KIND_##KIND),                     \
     assert_answer(client, "ok"))

static inline void assert_result(const struct client *client, const char *winner,
                                 const char *reason) {
    const struct mirror *mirror = seen(client);
    assert_string_equal(mirror->reason, reason);
    assert_string_equal(mirror->winner < 0 ? "" : mirror->players[mirror->winner].name, winner);
}

static inline void assert_in_play(const struct client *client) {
    assert_int_equal(seen(client)->phase, MEADOW__PHASE__PHASE_PLAYING);
}

static inline void crash_for(uint64_t ms) {
    rig_crash(&rig);
    rig_jump(&rig, ms);
    rig_start(&rig);
    rig_settle(&rig);
}

static inline void expect_success(void *context, const Meadow__AdminReply *reply) {
    assert_string_equal(reply->error, "");
    *(bool *)context = true;
}

static inline void order(Meadow__Action action, const char *name, bool *done) {
    Meadow__AdminCommand command = MEADOW__ADMIN_COMMAND__INIT;
    command.action = action;
    command.name = (char *)name;
    core_admin(rig.core, &command, (struct admin_caller){expect_success, done});
}

static inline void operate(Meadow__Action action, const struct client *client) {
    bool done = false;
    order(action, client->name, &done);
    rig_settle(&rig);
    assert_true(done);
}

static inline int begin_story(void **state) {
    (void)state;
    rig_open(&rig, 1);
    north = sign_in(client_add(&rig, "north", 1));
    south = sign_in(client_add(&rig, "south", 2));
    east = sign_in(client_add(&rig, "east", 3));
    return 0;
}

static inline int end_story(void **state) {
    (void)state;
    rig_close(&rig);
    return 0;
}

#define STORY(name) static void name(void **state __attribute__((unused)))
#define TELL(name) cmocka_unit_test_setup_teardown(name, begin_story, end_story)

#endif
