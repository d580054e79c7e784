#include "story.h"

STORY(no_one_sees_a_move_before_it_is_committed) {
    start_contest(NULL);
    send_move(north, north->entered, "1b");
    client_deliver(north);
    rig_flush(&rig);
    rig_write(&rig);
    rig_flush(&rig);
    assert_false(client_read(north) || client_read(south) || client_read(east));
    assert_answer(north, "ok");
    assert_int_equal(seen(east)->board.state.ply, 1);
}

STORY(a_repeated_move_is_acknowledged_and_another_at_its_ply_is_stale) {
    start_contest(NULL);
    struct view before = *north->entered;
    move(north, "1b");
    move(south, "2c");
    send_move(north, &before, "B1");
    assert_answer(north, "ok");
    send_move(north, &before, "1c");
    assert_answer(north, "stale");
    send_move(south, &before, "1b");
    assert_answer(south, "stale");
    assert_int_equal(seen(east)->board.state.ply, 2);
}

STORY(a_move_that_is_resent_after_a_crash_is_played_once) {
    start_contest(NULL);
    for (int written = 0; written < 2; written++) {
        struct client *mover = written ? south : north;
        send_move(mover, mover->entered, written ? "2c" : "1b");
        client_deliver(mover);
        rig_flush(&rig);
        if (written) rig_write(&rig);
        crash_for(SECOND);
        join(north);
        join(south);
        assert_int_equal(seen(mover)->board.state.ply, written ? 2 : 0);
        assert_int_equal(client_resend(mover), 1);
        assert_answer(mover, "ok");
        assert_int_equal(seen(mover)->board.state.ply, written + 1);
    }
}

STORY(a_last_move_is_still_acknowledged_in_the_rematch) {
    start_contest(NULL);
    struct view before = *north->entered;
    move(north, "1b");
    ASK(south, RESIGN);
    ASK(north, AGAIN);
    assert_result(east, "north", "resigned");
    ASK(south, AGAIN);
    assert_string_equal(on_turn(east), "south");
    send_move(north, &before, "1b");
    assert_answer(north, "ok");
    send_about_game(north, &before, MEADOW__REQUEST__KIND_RESIGN);
    assert_answer(north, "stale");
    assert_int_equal(seen(east)->board.state.ply, 0);
}

STORY(each_wrong_move_has_its_own_code_and_changes_nothing) {
    start_contest(NULL);
    move(north, "1b");
    const struct {
        struct client *client;
        const char *move, *code;
    } wrong[] = {{south, "1b", "occupied"},
                 {south, "9z", "bad_move"},
                 {north, "2c", "not_your_turn"},
                 {east, "2c", "not_seated"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        send_move(wrong[i].client, wrong[i].client->entered, wrong[i].move);
        assert_answer(wrong[i].client, wrong[i].code);
    }
    assert_int_equal(seen(east)->board.state.ply, 1);
}

STORY(a_move_declines_a_draw) {
    start_contest(NULL);
    ASK(south, DRAW);
    move(north, "1b");
    ASK(north, DRAW);
    assert_in_play(east);
    ASK(south, DRAW);
    assert_result(east, "", "agreed");
}

STORY(a_late_close_does_not_unseat_the_newer_connection) {
    start_contest(NULL);
    struct client *newer = another_terminal(north);
    join(newer);
    assert_string_equal(north->left, "seat_taken");
    client_drop(north);
    move(newer, "1b");
    assert_true(seen(east)->seats[0].connected);
}

STORY(a_spectator_who_stops_reading_catches_up_from_a_state) {
    start_contest(NULL);
    east->deaf = true;
    east->window_bytes = 0;
    move(north, "1b");
    size_t backlog = east->from_server.size;
    move(south, "2c");
    move(north, "1c");
    assert_int_equal(east->from_server.size, backlog);
    east->deaf = false;
    rig_settle(&rig);
    assert_int_equal(seen(east)->board.state.ply, 3);
    assert_int_equal(core_stats(rig.core)->spectators_skipped, 1);
    move(south, "2b");
    assert_int_equal(seen(east)->board.state.ply, 4);
}

static void count_chat(void *count, struct client *client, const Meadow__Event *event,
                       const Meadow__Request *request) {
    (void)client, (void)request;
    *(size_t *)count += event->kind_case == MEADOW__EVENT__KIND_CHAT;
}

STORY(a_crowd_is_served_after_the_players_and_misses_nothing_in_a_flood) {
    rig.settings.core.chats_per_minute = 1000;
    start_contest(NULL);
    struct client *last = NULL;
    while (rig.client_count < RIG_MAX_CLIENTS) watch(last = client_add(&rig, "", 9));
    send_move(north, north->entered, "1b");
    client_deliver(north);
    rig_flush(&rig);
    rig_write(&rig);
    rig_report(&rig);
    rig_flush(&rig);
    assert_true(client_read(south) && client_read(east));
    assert_false(client_read(last));

    static size_t lines_heard;
    rig.watcher = (struct rig_watcher){.context = &lines_heard, .read = count_chat};
    char line[TEXT_CHAT_SIZE] = "";
    memset(line, 'a', sizeof line - 1);
    for (int i = 0; i < 200; i++) send_say(south, "lawn", line);
    move(south, "2c");
    for (size_t i = 0; i < rig.client_count; i++)
        assert_int_equal(seen(rig.clients[i])->board.state.ply, 2);
    assert_int_equal(lines_heard, 200 * rig.client_count);
}

STORY(spectators_are_heard_only_between_games) {
    start_contest(NULL);
    send_say(east, "lawn", "play 1b");
    assert_answer(east, "ok");
    assert_string_equal(east->chat, "play 1b");
    assert_string_equal(north->chat, "");
    ASK(north, RESIGN);
    send_say(east, "lawn", "bad luck");
    assert_answer(east, "ok");
    assert_string_equal(north->chat, "bad luck");
}

STORY(a_refused_room_tells_no_one_and_comes_back_as_it_was) {
    start_contest(NULL);
    move(north, "1b");
    rig_fence(&rig, "lawn");
    send_about_game(south, south->entered, MEADOW__REQUEST__KIND_RESIGN);
    rig_settle(&rig);
    assert_string_equal(north->entered->mirror.reason, "");
    assert_null(north->session);
    join(north);
    assert_in_play(north);
    assert_int_equal(seen(north)->board.state.ply, 1);
}

STORY(a_list_does_not_show_what_the_store_then_refuses) {
    start_contest(NULL);
    struct client *reader = another_terminal(east);
    SEND(reader, LIST_ROOMS, ListRooms, list_rooms, .mine = false);
    client_deliver(reader);
    rig_flush(&rig);
    rig_write(&rig);
    rig_fence(&rig, "lawn");
    send_about_game(south, south->entered, MEADOW__REQUEST__KIND_RESIGN);
    rig_settle(&rig);
    assert_int_not_equal(reader->reply->kind_case, MEADOW__REPLY__KIND_ROOMS);
    assert_null(reader->session);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(no_one_sees_a_move_before_it_is_committed),
        TELL(a_repeated_move_is_acknowledged_and_another_at_its_ply_is_stale),
        TELL(a_move_that_is_resent_after_a_crash_is_played_once),
        TELL(a_last_move_is_still_acknowledged_in_the_rematch),
        TELL(each_wrong_move_has_its_own_code_and_changes_nothing),
        TELL(a_move_declines_a_draw),
        TELL(a_late_close_does_not_unseat_the_newer_connection),
        TELL(a_spectator_who_stops_reading_catches_up_from_a_state),
        TELL(a_crowd_is_served_after_the_players_and_misses_nothing_in_a_flood),
        TELL(spectators_are_heard_only_between_games),
        TELL(a_refused_room_tells_no_one_and_comes_back_as_it_was),
        TELL(a_list_does_not_show_what_the_store_then_refuses),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
