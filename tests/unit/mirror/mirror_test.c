#include "mirror_message.h"
#include "mirror_output.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

static struct arena arena;
static struct mirror mirror;

static int clear(void **state) {
    (void)state;
    mirror_free(&mirror);
    arena_free(&arena);
    return 0;
}

static Meadow__State *new_room(const char *game, const char *board) {
    Meadow__State *state = arena_message(&arena, &meadow__state__descriptor);
    state->room = "lawn";
    state->game = (char *)game;
    state->game_id = "k3v9x2";
    state->board = (char *)board;
    state->sequence = 7;
    state->phase = MEADOW__PHASE__PHASE_PLAYING;
    state->turn = 1;
    state->n_seats = state->n_players = 2;
    state->seats = arena_messages(&arena, &meadow__seat__descriptor, 2);
    state->players = arena_messages(&arena, &meadow__player__descriptor, 2);
    for (uint32_t i = 0; i < 2; i++) {
        state->seats[i]->name = state->players[i]->name = i ? "south" : "north";
        state->seats[i]->player = i + 1;
        state->seats[i]->connected = true;
    }
    return state;
}

static Meadow__Moved *next_move(const char *move, uint32_t player, uint32_t turn) {
    static int32_t scores[] = {1, 1};
    Meadow__Moved *moved = arena_message(&arena, &meadow__moved__descriptor);
    moved->sequence = mirror.sequence + 1;
    moved->ply = mirror_ply(&mirror) + 1;
    moved->move = (char *)move;
    moved->mover = player;
    moved->turn = turn;
    moved->n_scores = 2;
    moved->scores = scores;
    return moved;
}

static void enter(const Meadow__State *state) {
    assert_int_equal(mirror_apply_state(&mirror, state, NULL), MIRROR_APPLIED);
}

static void play(const Meadow__Moved *moved) {
    assert_int_equal(mirror_apply_moved(&mirror, moved, NULL), MIRROR_APPLIED);
}

static void assert_has(char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("no '%s' in:\n%s", part, text);
    free(text);
}

static void moves_give_the_board_its_text_and_its_json(void **state) {
    (void)state;
    enter(new_room("graze", "000000000000"));
    play(next_move("1b", 1, 2));
    play(next_move("2c", 2, 1));
    assert_has(mirror_text(&mirror, 0), "Graze in lawn, game k3v9x2, move 2: south played 2c\n"
                                        "  abcd\n0  **\n1 *X**\n2 **O*\n3  **\n"
                                        "Score: north (X) 1, south (O) 1\nnorth (X) to move.\n");
    json_t *json = mirror_json(&mirror, 0, 0, "meadow://x");
    assert_has(json_dumps(json, JSON_COMPACT),
               "{\"type\":\"state\",\"room\":\"lawn\",\"game\":\"graze\",\"game_id\":\"k3v9x2\","
               "\"ply\":2,\"board\":\"000100002000\",\"last\":\"2c\","
               "\"players\":[\"north\",\"south\"],\"you\":\"north\",\"turn\":\"north\","
               "\"scores\":[1,1],\"clocks_ms\":null,\"options\":{},\"result\":null,"
               "\"invite\":\"meadow://x\"");
    json_decref(json);
}

static void a_gap_or_a_contradiction_changes_nothing(void **state) {
    (void)state;
    assert_int_equal(mirror_apply_moved(&mirror, next_move("1b", 1, 2), NULL), MIRROR_GAP);
    enter(new_room("graze", "000000000000"));
    Meadow__Moved *first = next_move("1b", 1, 2);
    play(first);
    struct mirror before;
    memcpy(&before, &mirror, sizeof mirror);

    Meadow__Moved *late = next_move("2c", 2, 1), *twice = next_move("2c", 2, 1);
    late->sequence++;
    twice->ply--;
    assert_int_equal(mirror_apply_moved(&mirror, late, NULL), MIRROR_GAP);
    assert_int_equal(mirror_apply_moved(&mirror, first, NULL), MIRROR_GAP);
    const Meadow__Moved *bad_moves[] = {twice,
                                        next_move("1b", 2, 1),
                                        next_move("2c", 1, 1),
                                        next_move("2c", 9, 1),
                                        next_move("2c", 2, 3),
                                        next_move("", 0, 1)};
    for (size_t i = 0; i < COUNT_OF(bad_moves); i++)
        assert_int_equal(mirror_apply_moved(&mirror, bad_moves[i], NULL), MIRROR_BROKEN);

    Meadow__State *bad_states[] = {new_room("graze", "100000000000"), new_room("chess", ""),
                                   new_room("graze", "000000000000"),
                                   new_room("graze", "000000000000")};
    bad_states[2]->seats[0]->player = 3;
    bad_states[3]->turn = 3;
    for (size_t i = 0; i < COUNT_OF(bad_states); i++)
        assert_int_equal(mirror_apply_state(&mirror, bad_states[i], NULL), MIRROR_BROKEN);
    assert_memory_equal(&mirror, &before, sizeof mirror);
}

static void only_the_clock_of_the_turn_runs_and_it_stops_at_zero(void **state) {
    (void)state;
    Meadow__State *room = new_room("graze", "000000000000");
    room->clock = arena_message(&arena, &meadow__clock__descriptor);
    room->clock_running = true;
    room->n_clocks_ms = 2;
    room->clocks_ms = (uint32_t[]){61000, 5000};
    enter(room);
    assert_has(mirror_text(&mirror, 1500), "Clocks: north 1:00, south 0:05\n");
    assert_int_equal(mirror_seat_clock_ms(&mirror, 0, 70000), 0);
    assert_int_equal(mirror_seat_clock_ms(&mirror, 1, 70000), 5000);
}

static void assert_json_has(const char *part) {
    json_t *json = mirror_json(&mirror, 1500, 0, NULL);
    assert_has(json_dumps(json, JSON_COMPACT), part);
    json_decref(json);
}

static void the_time_for_a_move_counts_down_and_needs_no_clocks(void **state) {
    (void)state;
    Meadow__State *room = new_room("graze", "000000000000");
    room->clock = arena_message(&arena, &meadow__clock__descriptor);
    room->clock->move_ms = 10000;
    room->move_left_ms = 7000;
    enter(room);
    assert_has(mirror_text(&mirror, 1500),
               "(O) 0\nnorth has 0:06 for this move.\nnorth (X) to move.");
    assert_json_has("\"clocks_ms\":null");
    assert_json_has("{\"base_ms\":0,\"increment_ms\":0,\"move_ms\":10000},\"move_left_ms\":5500");
    assert_int_equal(mirror_move_left_ms(&mirror, 9000), 0);
    Meadow__Moved *moved = next_move("1b", 1, 2);
    moved->move_left_ms = 10000;
    play(moved);
    assert_has(mirror_text(&mirror, 0), "south has 0:10 for this move.");
    play(next_move("2c", 2, 1));
    assert_json_has("\"move_left_ms\":null");
}

static void a_move_declines_only_the_opponents_offer_of_a_draw(void **state) {
    (void)state;
    Meadow__State *room = new_room("graze", "000000000000");
    room->seats[0]->offers_draw = true;
    enter(room);
    play(next_move("1b", 1, 2));
    assert_has(mirror_text(&mirror, 0), "north offers a draw.\n");
    play(next_move("2c", 2, 1));
    assert_false(mirror.seats[0].offers_draw);
}

static void each_ending_is_worded_and_names_are_cleaned(void **state) {
    (void)state;
    static const struct {
        uint32_t winner;
        char *reason, *words;
    } endings[] = {
        {1, "line", "Game over: ?[2Jnorth wins by line."},
        {2, "resigned", "Game over: south wins, ?[2Jnorth resigned."},
        {0, "agreed", "Game over: a draw was agreed."},
        {0, "aborted", "Game over: aborted."},
        {0, "abandoned", "Game over: abandoned."},
        {0, "count", "Game over: a draw by count."},
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        Meadow__State *room = new_room("graze", "000000000000");
        room->players[0]->name = "\033[2Jnorth";
        room->result = arena_message(&arena, &meadow__result__descriptor);
        room->result->winner = endings[i].winner;
        room->result->reason = endings[i].reason;
        enter(room);
        assert_has(mirror_status(&mirror), endings[i].words);
    }
}

static void a_waiting_round_is_announced(void **state) {
    (void)state;
    enter(new_room("garden", "#........................"));
    for (uint32_t row = 0; row < 5; row++) play(next_move("2", 1 + row % 2, row < 4));
    assert_has(mirror_text(&mirror, 0), "round 5: north played 2 (rose)\n");
    play(next_move("", 0, 0));
    assert_has(mirror_text(&mirror, 0), "round 6\nWaiting for flowers to bloom...\n");
}

static void a_copy_stands_alone_whatever_unknown_fields_came(void **state) {
    (void)state;
    /* One season, a kind "a" that counts 5, and field 0 under a padded tag. */
    static const uint8_t wire[] = {8, 1, 0x12, 5, 0x0a, 1, 'a', 0x10, 5, 0x82, 0, 0};
    Meadow__Tally *tally = arena_decode(&arena, &meadow__tally__descriptor, wire, sizeof wire);
    Meadow__Tally *copy = message_copy(&tally->base);
    arena_free(&arena);
    json_t *json = message_json(&copy->base);
    assert_has(json_dumps(json, JSON_COMPACT),
               "{\"seasons\":1,\"kinds\":[{\"name\":\"a\",\"count\":5}],\"players\":[]}");
    json_decref(json);
    meadow__tally__free_unpacked(copy, NULL);
}

static Meadow__LogLine **lines_at(uint32_t first_ply, size_t count) {
    Meadow__LogLine **lines = arena_messages(&arena, &meadow__log_line__descriptor, count);
    for (uint32_t i = 0; i < count; i++) {
        lines[i]->ply = first_ply + i;
        lines[i]->text = "@2 bids\033.";
    }
    return lines;
}

static ProtobufCBinaryData view_saying(const char *text) {
    Meadow__View *view = arena_message(&arena, &meadow__view__descriptor);
    view->n_blocks = 1;
    view->blocks = arena_messages(&arena, &meadow__view_block__descriptor, 1);
    view->blocks[0]->kind_case = MEADOW__VIEW_BLOCK__KIND_TEXT;
    view->blocks[0]->text = (char *)text;
    view->data = "{\"prize\":3}";
    struct bytes bytes = arena_encode(&arena, &view->base);
    return (ProtobufCBinaryData){bytes.size, bytes.data};
}

static Meadow__State *new_lua_room(void) {
    static uint32_t both[] = {1, 2};
    Meadow__State *room = new_room("prizes", "for old clients");
    room->script = arena_message(&arena, &meadow__script__descriptor);
    room->script->title = "Prizes";
    room->script->seed_hash = (ProtobufCBinaryData){2, (uint8_t *)"\x01\xfe"};
    room->view = view_saying("@1 deals.");
    room->n_acting = 2;
    room->acting = both;
    return room;
}

static void a_lua_game_is_followed_by_its_views(void **state) {
    (void)state;
    enter(new_lua_room());
    assert_has(mirror_text(&mirror, 0), "Prizes in lawn, game k3v9x2\nnorth deals.\n"
                                        "Seed's hash: 01fe\nnorth and south to move.\n");
    assert_json_has("\"acting\":[\"north\",\"south\"]");
    assert_json_has("\"view\":[{\"text\":\"north deals.\"}],\"data\":{\"prize\":3}");

    Meadow__Moved *moved = next_move("?", 2, 1);
    moved->view = view_saying("One to go.");
    moved->log = lines_at(1, moved->n_log = 1);
    play(moved);
    assert_has(mirror_text(&mirror, 0),
               "move 1: south played in secret\n* south bids?.\nOne to go.\nnorth to move.\n");
    assert_int_equal(mirror_apply_moved(&mirror, moved, NULL), MIRROR_GAP);

    moved = next_move("bid 3", 1, 0);
    moved->result = arena_message(&arena, &meadow__result__descriptor);
    moved->result->reason = "last_card";
    moved->result->n_ranks = 2;
    moved->result->ranks = (uint32_t[]){1, 1};
    moved->result->seed = (ProtobufCBinaryData){1, (uint8_t *)"\x2a"};
    play(moved);
    assert_has(mirror_text(&mirror, 0), "Seed: 2a\nGame over: a draw by last card.\n");
    assert_json_has("\"result\":{\"winner\":null,\"reason\":\"last_card\",\"ranks\":[1,1]}");
    assert_json_has("\"last\":\"bid 3\"");
}

static void a_line_of_the_log_is_new_only_once(void **state) {
    (void)state;
    Meadow__State *room = new_lua_room();
    room->ply = 2;
    room->log = lines_at(0, room->n_log = 3);
    enter(room);
    assert_int_equal(mirror.new_log_lines, 3);
    enter(room);
    assert_int_equal(mirror.new_log_lines, 0);

    room->ply = 4;
    room->log = lines_at(1, room->n_log = 4);
    enter(room);
    assert_int_equal(mirror.new_log_lines, 2);
    assert_int_equal(mirror.given->n_log, 5);

    Meadow__Moved *moved = next_move("pass", 1, 2);
    moved->log = lines_at(5, moved->n_log = SCRIPTED_LOG_LINES - 1);
    play(moved);
    assert_int_equal(mirror.given->n_log, SCRIPTED_LOG_LINES);
    assert_json_has("\"last\":\"pass\"");

    room->game_id = "next";
    enter(room);
    assert_int_equal(mirror.new_log_lines, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(moves_give_the_board_its_text_and_its_json, clear),
        cmocka_unit_test_teardown(a_gap_or_a_contradiction_changes_nothing, clear),
        cmocka_unit_test_teardown(a_copy_stands_alone_whatever_unknown_fields_came, clear),
        cmocka_unit_test_teardown(only_the_clock_of_the_turn_runs_and_it_stops_at_zero, clear),
        cmocka_unit_test_teardown(the_time_for_a_move_counts_down_and_needs_no_clocks, clear),
        cmocka_unit_test_teardown(a_move_declines_only_the_opponents_offer_of_a_draw, clear),
        cmocka_unit_test_teardown(each_ending_is_worded_and_names_are_cleaned, clear),
        cmocka_unit_test_teardown(a_waiting_round_is_announced, clear),
        cmocka_unit_test_teardown(a_lua_game_is_followed_by_its_views, clear),
        cmocka_unit_test_teardown(a_line_of_the_log_is_new_only_once, clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
