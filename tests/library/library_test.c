/* libmeadow against the real meadowd. North reaches it through a relay that can lose what is
 * said in either direction, and be cut. */
#include "client_fixture.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/wait.h>

static char scratch[SCRATCH_SIZE], server_address[SCRATCH_SIZE], relay_address[SCRATCH_SIZE];
static pid_t server;
static meadow_client *north, *south;

static struct {
    int listener, near, far;
    bool loses_requests, loses_answers;
} relay;

static void start_server(const char *data_name) {
    char data[2 * SCRATCH_SIZE], line[2 * SCRATCH_SIZE];
    int output[2];
    snprintf(data, sizeof data, "%s/%s", scratch, data_name);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    server = fork();
    if (server == 0) {
        dup2(output[1], STDOUT_FILENO);
        execl(MEADOWD, MEADOWD, "--data", data, "--listen", server_address, NULL);
        _exit(1);
    }
    close(output[1]);
    FILE *stream = fdopen(output[0], "r");
    assert_non_null(fgets(line, sizeof line, stream));
    assert_int_equal(sscanf(line, "listening on %63s", server_address), 1);
    fclose(stream);
}

static int stop_server(int signal_number) {
    int status = 0;
    kill(server, signal_number);
    waitpid(server, &status, 0);
    return status;
}

static void cut_relay(void) {
    if (relay.near >= 0) close(relay.near), close(relay.far);
    relay.near = relay.far = -1;
    relay.loses_requests = relay.loses_answers = false;
}

static void forward(int from, int to, bool loses) {
    char bytes[4096];
    if (from < 0 || !is_readable(from)) return;
    ssize_t size = read(from, bytes, sizeof bytes);
    if (size <= 0 || (!loses && send(to, bytes, size, MSG_NOSIGNAL) != size)) cut_relay();
}

static void run_relay(void) {
    if (relay.near < 0 && is_readable(relay.listener)) {
        struct sockaddr_in address = {
            .sin_family = AF_INET,
            .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
            .sin_port = htons(strtol(strchr(server_address, ':') + 1, NULL, 10)),
        };
        relay.near = accept4(relay.listener, NULL, NULL, SOCK_CLOEXEC);
        relay.far = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        setsockopt(relay.near, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(relay.far, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        if (connect(relay.far, (struct sockaddr *)&address, sizeof address) != 0) cut_relay();
    }
    forward(relay.near, relay.far, relay.loses_requests);
    forward(relay.far, relay.near, relay.loses_answers);
}

/* Skips other events, but never a turn or a result, so that one too many of those fails. */
static const meadow_event *expect(meadow_client *client, enum meadow_event_type type) {
    for (int ms = 0; ms < PATIENCE_MS; ms++) {
        run_relay();
        const meadow_event *event = meadow_wait(client, 1);
        if (!event) continue;
        enum meadow_event_type seen = meadow_event_type(event);
        if (seen == type) return event;
        if (seen == MEADOW_EVENT_YOUR_TURN || seen == MEADOW_EVENT_RESULT ||
            seen == MEADOW_EVENT_STOPPED || seen == MEADOW_EVENT_LEFT)
            fail_msg("event %d instead of %d: %s", seen, type, meadow_event_text(event));
    }
    fail_msg("no event %d", type);
    return NULL;
}

static const meadow_data *succeed(meadow_client *client, uint32_t request) {
    const meadow_event *event;
    do event = expect(client, MEADOW_EVENT_REPLY);
    while (meadow_event_request(event) != request);
    if (meadow_event_code(event)) fail_msg("refused: %s", meadow_event_text(event));
    return meadow_event_data(event);
}

static const meadow_room *enter(meadow_client *client, uint32_t request) {
    succeed(client, request);
    return meadow_event_room(expect(client, MEADOW_EVENT_STATE));
}

static const meadow_room *host(meadow_client *client, const char *name, bool is_private) {
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_setup_set_room(setup, name);
    meadow_setup_set_private(setup, is_private);
    uint32_t request = meadow_play(client, setup);
    meadow_setup_free(setup);
    return enter(client, request);
}

/* Seats both, and takes north's first turn. */
static const meadow_room *begin_game(const char *name) {
    const meadow_room *room = host(north, name, false);
    enter(south, meadow_join(south, name));
    assert_ptr_equal(meadow_event_room(expect(north, MEADOW_EVENT_YOUR_TURN)), room);
    return room;
}

static const meadow_board *next_turn(meadow_client *client) {
    return meadow_room_board(meadow_event_room(expect(client, MEADOW_EVENT_YOUR_TURN)));
}

static int start(void **state) {
    (void)state;
    make_scratch(scratch);
    snprintf(server_address, sizeof server_address, "127.0.0.1:0");
    start_server("data");
    relay.listener = listen_anywhere(relay_address);
    relay.near = -1;
    cut_relay();
    north = open_client(relay_address, scratch, "north");
    south = open_client(server_address, NULL, "south");
    expect(north, MEADOW_EVENT_CONNECTED);
    expect(south, MEADOW_EVENT_CONNECTED);
    return 0;
}

static int finish(void **state) {
    (void)state;
    meadow_close(north);
    meadow_close(south);
    cut_relay();
    close(relay.listener);
    return stop_server(SIGTERM) | remove_scratch(scratch);
}

static void a_move_whose_answer_was_lost_is_played_once(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn");
    relay.loses_answers = true;
    uint32_t move = meadow_move(north, room, "1b");
    next_turn(south);
    cut_relay();
    succeed(north, move);
    meadow_move(south, meadow_client_room(south, "LAWN"), "2c");
    assert_string_equal(meadow_board_compact(next_turn(north)), "000100002000");
    assert_int_equal(meadow_board_ply(meadow_room_board(room)), 2);
}

static void a_move_that_was_lost_is_sent_again(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn");
    relay.loses_requests = true;
    uint32_t move = meadow_move(north, room, "1b");
    cut_relay();
    succeed(north, move);
    assert_string_equal(meadow_board_compact(next_turn(south)), "000100000000");
}

static void a_turn_is_told_once_across_a_crash(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn");
    stop_server(SIGKILL);
    expect(north, MEADOW_EVENT_DISCONNECTED);
    start_server("data");
    /* A move under way would itself hold back a second turn, so none is made until the room is
     * back. */
    expect(north, MEADOW_EVENT_STATE);
    succeed(north, meadow_list_keys(north));
    succeed(north, meadow_move(north, room, "1b"));
    assert_int_equal(meadow_board_ply(next_turn(south)), 1);
}

static void resigning_and_leaving_succeed_though_their_answers_were_lost(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn");
    relay.loses_answers = true;
    uint32_t request = meadow_resign(north, room);
    expect(south, MEADOW_EVENT_RESULT);
    cut_relay();
    expect(north, MEADOW_EVENT_RESULT);
    assert_string_equal(meadow_room_winner_name(room), "south");
    succeed(north, request);

    relay.loses_answers = true;
    request = meadow_leave(north, room);
    while (meadow_room_seat_count(meadow_event_room(expect(south, MEADOW_EVENT_STATE))) > 1)
        continue;
    cut_relay();
    succeed(north, request);
    assert_int_equal(meadow_client_room_count(north), 0);
}

static void a_play_whose_answer_was_lost_makes_one_room(void **state) {
    (void)state;
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_setup_set_bot_level(setup, "easy");
    relay.loses_answers = true;
    uint32_t request = meadow_play(north, setup);
    meadow_setup_free(setup);
    do run_relay();
    while (!meadow_data_count(succeed(south, meadow_list_rooms(south, 0, NULL, 0)), "rooms"));
    cut_relay();
    enter(north, request);
    assert_int_equal(
        meadow_data_count(succeed(south, meadow_list_rooms(south, 0, NULL, 0)), "rooms"), 1);
}

static void a_repeated_draw_does_not_renew_a_declined_offer(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn"), *souths = meadow_client_room(south, "lawn");
    succeed(north, meadow_move(north, room, "1b"));
    next_turn(south);
    relay.loses_answers = true;
    meadow_draw(north, room);
    while (!meadow_seat_offers_draw(souths, 0)) expect(south, MEADOW_EVENT_STATE);
    succeed(south, meadow_move(south, souths, "2c"));
    cut_relay();
    next_turn(north);
    assert_string_equal(meadow_event_code(expect(north, MEADOW_EVENT_REPLY)), "stale");
    assert_false(meadow_seat_offers_draw(room, 0));
}

static void a_newer_client_takes_the_seat_and_watching_does_not(void **state) {
    (void)state;
    begin_game("lawn");
    meadow_client *newer = open_client(server_address, scratch, "NORTH");
    const meadow_room *room = enter(newer, meadow_watch(newer, "lawn"));
    assert_int_equal(meadow_room_my_seat(room), MEADOW_NOBODY);
    assert_string_equal(meadow_client_name(newer), "north");
    meadow_join(newer, "lawn");
    next_turn(newer);
    assert_string_equal(meadow_event_code(expect(north, MEADOW_EVENT_LEFT)), "seat_taken");
    cut_relay();
    succeed(north, meadow_list_keys(north));
    assert_int_equal(meadow_client_room_count(north), 0);
    succeed(newer, meadow_move(newer, room, "1b"));
    meadow_close(newer);
}

static void every_room_comes_back_after_a_cut(void **state) {
    (void)state;
    const meadow_room *lawn = begin_game("lawn"), *field = begin_game("field");
    const meadow_room *secret = host(south, "nook", true);
    const meadow_room *watched = enter(north, meadow_watch(north, meadow_room_invite(secret)));
    assert_contains(meadow_room_invite(watched), "&secret=");
    assert_true(meadow_client_invites_are_local(north));
    cut_relay();
    expect(north, MEADOW_EVENT_DISCONNECTED);
    meadow_move(north, lawn, "1b");
    succeed(north, meadow_move(north, field, "2c"));
    assert_string_equal(meadow_board_compact(meadow_room_board(lawn)), "000100000000");
    assert_string_equal(meadow_board_compact(meadow_room_board(field)), "000000001000");
    meadow_say(south, secret, "hello");
    assert_ptr_equal(meadow_event_room(expect(north, MEADOW_EVENT_CHAT)), watched);
}

static void a_changed_key_is_refused_until_the_old_one_is_forgotten(void **state) {
    (void)state;
    char invite[200];
    snprintf(invite, sizeof invite, "%s", meadow_room_invite(host(south, "lawn", false)));
    assert_int_equal(stop_server(SIGTERM), 0);
    start_server("other");
    assert_string_equal(meadow_event_code(expect(north, MEADOW_EVENT_STOPPED)), "key_changed");
    meadow_close(north);
    north = open_client(relay_address, scratch, "north");
    assert_contains(meadow_event_text(expect(north, MEADOW_EVENT_STOPPED)), "meadow forget 127.");
    meadow_close(south);
    south = open_client(invite, NULL, "south");
    assert_string_equal(meadow_event_code(expect(south, MEADOW_EVENT_STOPPED)), "wrong_key");

    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_HOME, scratch);
    assert_true(meadow_forget(config, relay_address, NULL));
    meadow_close(north);
    north = meadow_open(config); /* The name and the server are the last ones used. */
    meadow_config_free(config);
    expect(north, MEADOW_EVENT_CONNECTED);
    assert_string_equal(meadow_client_name(north), "north");
}

static void a_link_code_adds_a_key_that_lasts_until_it_is_revoked(void **state) {
    (void)state;
    meadow_config *config = meadow_config_new();
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, true);
    meadow_config_set(config, MEADOW_SETTING_SERVER, server_address);
    meadow_config_set(config, MEADOW_SETTING_NAME, "north");
    meadow_config_set(config, MEADOW_SETTING_LINK_CODE,
                      meadow_data_text(succeed(north, meadow_make_link_code(north)), "code"));
    meadow_client *second = meadow_open(config);
    meadow_config_free(config);
    expect(second, MEADOW_EVENT_CONNECTED);
    meadow_reconnect(second);
    const meadow_data *keys = succeed(second, meadow_list_keys(second));
    assert_int_equal(meadow_data_count(keys, "keys"), 2);
    const meadow_data *key = meadow_data_part_at(keys, "keys", 0);
    if (!meadow_data_number(key, "current")) key = meadow_data_part_at(keys, "keys", 1);
    succeed(north, meadow_revoke_key(north, meadow_data_text(key, "fingerprint")));
    assert_string_equal(meadow_event_code(expect(second, MEADOW_EVENT_STOPPED)), "key_revoked");
    meadow_close(second);
}

static void look_ups_give_their_data(void **state) {
    (void)state;
    const meadow_room *room = begin_game("lawn");
    succeed(north, meadow_move(north, room, "1b"));
    const meadow_data *data =
        succeed(north, meadow_list_rooms(north, MEADOW_ROOMS_WITH_STATES, NULL, 0));
    data = meadow_data_part_at(data, "rooms", 0);
    assert_string_equal(meadow_data_text_at(data, "seats", 1), "south");
    assert_string_equal(meadow_data_text(data, "ply"), "");
    assert_null(meadow_data_part(data, "no_such_field"));
    meadow_board *board = meadow_data_board(meadow_data_part(data, "state"), NULL);
    assert_string_equal(meadow_board_compact(board), "000100000000");
    meadow_board_free(board);

    meadow_resign(north, room);
    expect(north, MEADOW_EVENT_RESULT);
    char *json =
        meadow_data_json(succeed(north, meadow_get_game(north, meadow_room_game_id(room), NULL)));
    assert_contains(json, "\"result\":{\"winner\":2,\"reason\":\"resigned\"}");
    free(json);
    data = succeed(north, meadow_list_games(north, "south", NULL, 0));
    assert_int_equal(meadow_data_count(data, "games"), 1);
    data = succeed(north, meadow_list_online(north, NULL, 0));
    assert_int_equal(meadow_data_number(data, "total"), 2);
    assert_true(meadow_data_number(succeed(north, meadow_get_profile(north, "south")), "online"));
    assert_non_null(succeed(north, meadow_get_leaderboard(north, "graze", NULL, 0)));
    succeed(north, meadow_block(north, "south", true));
    assert_string_equal(meadow_client_blocked_at(north, 0), "south");
}

static void an_entrant_is_seated_in_each_game_whatever_the_connection_does(void **state) {
    (void)state;
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_setup_set_private(setup, true);
    uint32_t request = meadow_create_tournament(north, "Cup", "round-robin", 0, setup);
    meadow_setup_free(setup);
    char *invite = meadow_tournament_invite(north, succeed(north, request));
    succeed(north, meadow_enter_tournament(north, "cup"));
    succeed(south, meadow_enter_tournament(south, invite));
    free(invite);

    relay.loses_answers = true;
    meadow_start_tournament(north, "cup");
    while (!meadow_client_room_count(south)) run_relay(), meadow_wait(south, 1);
    cut_relay();
    const meadow_room *room = meadow_event_room(expect(north, MEADOW_EVENT_STATE));
    assert_string_equal(meadow_room_tournament(room), "Cup");
    assert_int_not_equal(meadow_room_my_seat(room), MEADOW_NOBODY);
    meadow_forfeit(north, room, "crashed", NULL);
    while (meadow_client_room_count(north) < 2) run_relay(), meadow_wait(north, 1);

    meadow_cancel_tournament(north, "cup");
    meadow_correct_result(north, "cup", 1, MEADOW_OUTCOME_DRAWN);
    request = meadow_get_tournament(north, "cup", MEADOW_TOURNAMENT_PLACES, 0);
    const meadow_event *event;
    do run_relay();
    while (!(event = meadow_wait(north, 1)) || meadow_event_request(event) != request);
    const meadow_data *place = meadow_data_part_at(meadow_event_data(event), "places", 0);
    assert_true(meadow_data_decimal(place, "points") == 0.5);
}

#define LIVE(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE(a_move_whose_answer_was_lost_is_played_once),
        LIVE(a_move_that_was_lost_is_sent_again),
        LIVE(a_turn_is_told_once_across_a_crash),
        LIVE(resigning_and_leaving_succeed_though_their_answers_were_lost),
        LIVE(a_play_whose_answer_was_lost_makes_one_room),
        LIVE(a_repeated_draw_does_not_renew_a_declined_offer),
        LIVE(a_newer_client_takes_the_seat_and_watching_does_not),
        LIVE(every_room_comes_back_after_a_cut),
        LIVE(a_changed_key_is_refused_until_the_old_one_is_forgotten),
        LIVE(a_link_code_adds_a_key_that_lasts_until_it_is_revoked),
        LIVE(look_ups_give_their_data),
        LIVE(an_entrant_is_seated_in_each_game_whatever_the_connection_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
