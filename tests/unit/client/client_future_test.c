/* libmeadow against a server that is newer than it is. */
#include "client_script.h"

enum { LATER_FIELD = 900 };

static void add_later_field(ProtobufCMessage *message) {
    static uint8_t value[] = {2, 'h', 'i'};
    static ProtobufCMessageUnknownField field = {LATER_FIELD, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                                 sizeof value, value};
    message->n_unknown_fields = 1;
    message->unknown_fields = &field;
}

static Meadow__Option **one_option(char *name, char *value) {
    Meadow__Option **options = arena_messages(&arena, &meadow__option__descriptor, 1);
    options[0]->name = name;
    options[0]->value = value;
    return options;
}

static Meadow__Player **players_of(size_t count) {
    Meadow__Player **players = arena_messages(&arena, &meadow__player__descriptor, count);
    for (size_t i = 0; i < count; i++) players[i]->name = i == 0 ? "north" : "south";
    return players;
}

/* Two players take turns to make `moves`. */
static Meadow__History *history_of(char **moves, size_t count) {
    Meadow__History *history = MESSAGE(history);
    history->n_moves = history->n_movers = count;
    history->moves = moves;
    history->movers = arena_take(&arena, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) history->movers[i] = i % 2 + 1;
    return history;
}

/* The room "pond", at north's first turn. */
static Meadow__State *pond(char *game, char *board, size_t seats) {
    Meadow__State *state = MESSAGE(state);
    state->room = "pond";
    state->game = game;
    state->game_id = "two";
    state->board = board;
    state->phase = MEADOW__PHASE__PHASE_PLAYING;
    state->turn = 1;
    state->n_seats = state->n_players = seats;
    state->players = players_of(seats);
    state->seats = arena_messages(&arena, &meadow__seat__descriptor, seats);
    for (size_t i = 0; i < seats; i++) {
        state->seats[i]->name = state->players[i]->name;
        state->seats[i]->player = i + 1;
        state->seats[i]->connected = true;
    }
    return state;
}

static void offer(Meadow__State *state) {
    meadow_join(client, "pond");
    send_entered(MEADOW__REQUEST__KIND_JOIN, "pond");
    expect(MEADOW_EVENT_REPLY);
    send_event(MEADOW__EVENT__KIND_STATE, state);
}

static const meadow_room *enter(Meadow__State *state) {
    offer(state);
    expect(MEADOW_EVENT_STATE);
    return meadow_event_room(expect(MEADOW_EVENT_YOUR_TURN));
}

static Meadow__Moved *move_in_pond(uint32_t ply, char *move) {
    Meadow__Moved *moved = MESSAGE(moved);
    moved->room = "pond";
    moved->sequence = moved->ply = ply;
    moved->move = move;
    moved->mover = 2 - ply % 2;
    moved->turn = 1 + ply % 2;
    return moved;
}

static void answer_watch(Meadow__State *state, char **moves, uint32_t ply) {
    state->history = history_of(moves, ply);
    state->sequence = state->ply = ply;
    send_entered(MEADOW__REQUEST__KIND_WATCH, "pond");
    send_event(MEADOW__EVENT__KIND_STATE, state);
    expect(MEADOW_EVENT_STATE);
}

static void assert_holds(char *text, const char *part) {
    assert_contains(text, part);
    free(text);
}

static void unknown_events_and_fields_are_passed_over(void **state) {
    (void)state;
    sit_down();
    Meadow__Envelope *envelope = MESSAGE(envelope);
    envelope->n_events = 2;
    envelope->events = arena_messages(&arena, &meadow__event__descriptor, 2);
    envelope->events[1]->kind_case = MEADOW__EVENT__KIND_NOTICE;
    envelope->events[1]->notice = MESSAGE(notice);
    envelope->events[1]->notice->code = "eclipse";
    add_later_field(&envelope->base);
    add_later_field(&envelope->events[0]->base);
    add_later_field(&envelope->events[1]->notice->base);
    send_plaintext(arena_encode(&arena, &envelope->base));
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_NOTICE)), "eclipse");

    Meadow__State *room = pond("graze", "000000000000", 2);
    add_later_field(&room->base);
    add_later_field(&room->seats[0]->base);
    enter(room);
    Meadow__Moved *moved = move_in_pond(1, "1b");
    add_later_field(&moved->base);
    send_event(MEADOW__EVENT__KIND_MOVED, moved);
    expect(MEADOW_EVENT_MOVED);
}

static void a_reply_of_an_unknown_kind_is_a_success_without_data(void **state) {
    (void)state;
    welcome();
    Meadow__Reply *reply = MESSAGE(reply);
    reply->id = meadow_list_keys(client);
    add_later_field(&reply->base);
    send_event(MEADOW__EVENT__KIND_REPLY, reply);
    const meadow_event *event = expect(MEADOW_EVENT_REPLY);
    assert_null(meadow_event_code(event));
    assert_null(meadow_event_data(event));
}

static void an_unknown_error_is_temporary_only_if_the_server_says_so(void **state) {
    (void)state;
    const meadow_room *room = sit_down();
    send_reply(meadow_list_keys(client), MEADOW__REPLY__KIND_ERROR, temporary_error("frost"));
    assert_true(meadow_event_is_temporary(expect(MEADOW_EVENT_REPLY)));
    send_reply(meadow_list_keys(client), MEADOW__REPLY__KIND_ERROR, error_of("frost", ""));
    assert_false(meadow_event_is_temporary(expect(MEADOW_EVENT_REPLY)));

    hang_up();
    send_reply(shake_hands()->id, MEADOW__REPLY__KIND_ERROR, temporary_error("frost"));
    await(listener);
    close(peer);
    welcome();
    send_reply(read_request(MEADOW__REQUEST__KIND_JOIN)->id, MEADOW__REPLY__KIND_ERROR,
               temporary_error("frost"));
    send_entered(MEADOW__REQUEST__KIND_JOIN, "lawn");
    assert_ptr_equal(send_garden(1), room);
}

static void an_unknown_reason_to_leave_or_reconnect_is_obeyed(void **state) {
    (void)state;
    sit_down();
    Meadow__Left *left = MESSAGE(left);
    left->room = "lawn";
    left->reason = error_of("flooded", "");
    send_event(MEADOW__EVENT__KIND_LEFT, left);
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_LEFT)), "flooded");
    Meadow__Goodbye *goodbye = MESSAGE(goodbye);
    goodbye->reason = left->reason;
    goodbye->come_back = true;
    send_event(MEADOW__EVENT__KIND_GOODBYE, goodbye);
    assert_string_equal(meadow_event_code(expect(MEADOW_EVENT_DISCONNECTED)), "flooded");
    close(peer);
    welcome();
}

static void an_unknown_phase_and_result_keep_the_room(void **state) {
    (void)state;
    welcome();
    Meadow__State *odd = pond("graze", "000000000000", 2);
    odd->phase = 7;
    const meadow_room *room = enter(odd);
    assert_int_equal(meadow_room_phase(room), MEADOW_PHASE_PLAYING);
    odd->turn = 0;
    odd->result = MESSAGE(result);
    odd->result->winner = 2;
    odd->result->reason = "adjudication";
    send_event(MEADOW__EVENT__KIND_STATE, odd);
    expect(MEADOW_EVENT_STATE);
    expect(MEADOW_EVENT_RESULT);
    assert_holds(meadow_room_status_text(room), "Game over: south wins by adjudication.");
}

static void an_unknown_game_is_played_by_the_servers_word(void **state) {
    (void)state;
    static char *moves[] = {"north-west-leap", "dive"};
    const meadow_room *lawn = sit_down();
    Meadow__State *frogs = pond("frogs", "f.\033.F", 8);
    frogs->n_options = frogs->n_legal = 1;
    frogs->options = one_option("lilies", "12");
    frogs->legal = moves;
    const meadow_room *room = enter(frogs);
    const meadow_board *board = meadow_room_board(room);
    assert_false(meadow_board_has_rules(board));
    assert_string_equal(meadow_room_game_name(room), "frogs");
    assert_string_equal(meadow_game_name(meadow_room_game(room)), "unknown");
    assert_int_equal(meadow_room_seat_count(room), 8);
    assert_string_equal(meadow_board_text(board), "f.?.F\n");
    assert_string_equal(meadow_board_option(board, "lilies"), "12");
    assert_int_equal(meadow_board_row_count(board), 0);
    assert_holds(meadow_room_text(room), "f.?.F\nLegal moves: north-west-leap\n");

    uint32_t id = meadow_move(client, room, meadow_board_suggest(board, "hard", 1));
    assert_memory_equal(read_request(MEADOW__REQUEST__KIND_MOVE)->move->move.data, moves[0], 15);
    send_event(MEADOW__EVENT__KIND_MOVED, move_in_pond(1, moves[0]));
    send_reply(id, MEADOW__REPLY__KIND__NOT_SET, NULL);
    expect(MEADOW_EVENT_REPLY);
    assert_false(meadow_room_is_my_turn(room));
    send_event(MEADOW__EVENT__KIND_MOVED, move_in_pond(2, moves[1]));
    frogs->board = ".f.F.";
    answer_watch(frogs, moves, 2);
    expect(MEADOW_EVENT_YOUR_TURN);
    assert_holds(meadow_room_text(room), "frogs in pond, game two, move 2: south played dive\n");
    assert_holds(meadow_room_json(room), "\"game\":\"frogs\",\"game_id\":\"two\",\"ply\":2,"
                                         "\"board\":\".f.F.\",\"last\":\"dive\"");
    assert_holds(meadow_room_json(room), "\"options\":{\"lilies\":12}");
    meadow_move(client, room, meadow_board_legal(board, 0));
    assert_int_equal(read_request(MEADOW__REQUEST__KIND_MOVE)->move->ply, 2);

    meadow_board *earlier = meadow_board_copy(board, 1);
    assert_false(meadow_board_play(earlier, 1, "dive", NULL));
    assert_string_equal(meadow_board_move(earlier, 0), moves[0]);
    assert_null(meadow_board_move(earlier, 1));
    assert_string_equal(meadow_board_compact(earlier), "");
    meadow_board_free(earlier);
    assert_true(meadow_board_has_rules(meadow_room_board(lawn)));
}

static void an_unknown_option_keeps_the_rules_while_they_agree_with_the_server(void **state) {
    (void)state;
    static char *moves[] = {"1b", "2c"};
    welcome();
    Meadow__State *variant = pond("graze", "000000000000", 2);
    variant->n_options = 1;
    variant->options = one_option("wind", "east");
    const meadow_room *room = enter(variant);
    const meadow_board *board = meadow_room_board(room);
    assert_string_equal(meadow_board_option(board, "wind"), "east");

    send_event(MEADOW__EVENT__KIND_MOVED, move_in_pond(1, moves[0]));
    variant->board = "000100000000";
    variant->turn = 2;
    answer_watch(variant, moves, 1);
    assert_int_equal(meadow_cell_glyph(board, 1, 1), 'X');

    send_event(MEADOW__EVENT__KIND_MOVED, move_in_pond(2, moves[1]));
    variant->board = "000010000200";
    answer_watch(variant, moves, 2);
    assert_false(meadow_board_has_rules(board));
    assert_string_equal(meadow_board_compact(board), "000010000200");
    assert_string_equal(meadow_game_name(meadow_room_game(room)), "graze");
}

static void a_variant_with_other_legal_moves_gets_the_servers(void **state) {
    (void)state;
    welcome();
    Meadow__State *variant = pond("graze", "000000000000", 2);
    variant->n_options = variant->n_legal = 1;
    variant->options = one_option("edges", "1");
    variant->legal = (char *[]){"3c"};
    const meadow_board *board = meadow_room_board(enter(variant));
    assert_int_equal(meadow_board_legal_count(board), 1);
    assert_string_equal(meadow_board_legal(board, 0), "3c");
}

static void a_room_that_cannot_be_followed_is_left_and_the_others_go_on(void **state) {
    (void)state;
    const meadow_room *lawn = sit_down();
    offer(pond("frogs", "", MIRROR_MAX_PLAYERS + 1));
    const meadow_event *event = expect(MEADOW_EVENT_LEFT);
    assert_string_equal(meadow_event_code(event), "bad_room");
    assert_contains(meadow_event_text(event), "pond: it has too many players");
    assert_holds(meadow_room_json(meadow_event_room(event)), "\"players\":[]");
    send_reply(read_request(MEADOW__REQUEST__KIND_DETACH)->id, MEADOW__REPLY__KIND__NOT_SET, NULL);
    assert_ptr_equal(send_garden(2), lawn);
    assert_int_equal(meadow_client_room_count(client), 1);
}

static void a_list_holds_rooms_of_known_and_unknown_games(void **state) {
    (void)state;
    welcome();
    Meadow__RoomList *list = MESSAGE(room_list);
    list->n_rooms = 2;
    list->rooms = arena_messages(&arena, &meadow__room_summary__descriptor, 2);
    list->rooms[0]->phase = 7;
    list->rooms[0]->state = pond("frogs", "f...F", 2);
    list->rooms[1]->state = pond("graze", "000000000000", 2);
    add_later_field(&list->rooms[0]->base);
    send_reply(meadow_list_rooms(client, MEADOW_ROOMS_WITH_STATES, NULL, 0),
               MEADOW__REPLY__KIND_ROOMS, list);
    meadow_data *data = meadow_data_copy(meadow_event_data(expect(MEADOW_EVENT_REPLY)));
    assert_holds(meadow_data_json(data), "\"phase\":7");
    for (size_t i = 0; i < 2; i++) {
        const meadow_data *room = meadow_data_part_at(data, "rooms", i);
        meadow_board *board = meadow_data_board(meadow_data_part(room, "state"), NULL);
        assert_int_equal(meadow_board_has_rules(board), i == 1);
        assert_string_equal(meadow_board_compact(board), list->rooms[i]->state->board);
        meadow_board_free(board);
    }
    meadow_data_free(data);
}

static const meadow_data *fetch(Meadow__GameRecord *record) {
    send_reply(meadow_get_game(client, "two", NULL), MEADOW__REPLY__KIND_GAME, record);
    return meadow_event_data(expect(MEADOW_EVENT_REPLY));
}

static void a_record_is_always_exported_and_replays_if_its_scores_agree(void **state) {
    (void)state;
    char error[MEADOW_ERROR_SIZE];
    welcome();
    Meadow__GameRecord *record = MESSAGE(game_record);
    record->game = "graze";
    record->n_options = 1;
    record->options = one_option("wind", "east");
    record->n_players = 2;
    record->players = players_of(2);
    record->history = history_of((char *[]){"1b"}, 1);
    assert_null(meadow_data_board(fetch(record), error));
    assert_contains(error, "wind");

    record->players[0]->score = 1;
    meadow_board *board = meadow_data_board(fetch(record), error);
    assert_string_equal(meadow_board_compact(board), "000100000000");
    meadow_board_free(board);

    record->game = "frogs";
    const meadow_data *data = fetch(record);
    assert_null(meadow_data_board(data, error));
    assert_holds(meadow_record_text(data), "game: frogs\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPTED(unknown_events_and_fields_are_passed_over),
        SCRIPTED(a_reply_of_an_unknown_kind_is_a_success_without_data),
        SCRIPTED(an_unknown_error_is_temporary_only_if_the_server_says_so),
        SCRIPTED(an_unknown_reason_to_leave_or_reconnect_is_obeyed),
        SCRIPTED(an_unknown_phase_and_result_keep_the_room),
        SCRIPTED(an_unknown_game_is_played_by_the_servers_word),
        SCRIPTED(an_unknown_option_keeps_the_rules_while_they_agree_with_the_server),
        SCRIPTED(a_variant_with_other_legal_moves_gets_the_servers),
        SCRIPTED(a_room_that_cannot_be_followed_is_left_and_the_others_go_on),
        SCRIPTED(a_list_holds_rooms_of_known_and_unknown_games),
        SCRIPTED(a_record_is_always_exported_and_replays_if_its_scores_agree),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
