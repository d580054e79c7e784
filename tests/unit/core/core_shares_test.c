/* What one account can ask for has a bound and a share, and never holds up another. */
#include "story.h"

enum { TERMINALS = 12 };

static void ask_for_history(struct client *client) {
    SEND(client, LIST_GAMES, ListGames, list_games, .name = wire_text("north"));
    assert_true(client_deliver(client));
}

static void read_all(struct client *client) {
    while (client_read(client)) continue;
}

static void commit(void) {
    rig_flush(&rig);
    rig_write(&rig);
    rig_report(&rig);
    rig_flush(&rig);
}

static void finish_look_up(void) {
    assert_non_null(rig.look_up);
    rig_advance_look_up(&rig);
    rig_advance_look_up(&rig);
    commit();
}

STORY(a_move_does_not_wait_for_a_look_up) {
    start_contest(NULL);
    ask_for_history(east);
    commit();
    assert_non_null(rig.look_up);
    send_move(north, north->entered, "1b");
    assert_true(client_deliver(north));
    commit();
    read_all(south);
    assert_int_equal(seen(south)->board.state.ply, 1);
    assert_int_not_equal(east->unanswered.size, 0);
}

STORY(a_look_up_sees_what_the_request_before_it_did) {
    start_contest(NULL);
    send_about_game(north, north->entered, MEADOW__REQUEST__KIND_RESIGN);
    assert_true(client_deliver(north));
    ask_for_history(north);
    assert_answer(north, "ok");
    assert_int_equal(north->reply->games->n_games, 1);
}

STORY(a_look_up_waits_behind_one_of_another_account_at_most) {
    struct client *terminals[TERMINALS];
    for (size_t i = 0; i < TERMINALS; i++) terminals[i] = another_terminal(north);
    for (size_t i = 0; i < TERMINALS; i++) ask_for_history(terminals[i]);
    ask_for_history(south);
    commit();
    finish_look_up();
    finish_look_up();
    read_all(south);
    assert_int_equal(south->unanswered.size, 0);
}

STORY(connections_of_one_account_wait_for_one_share_and_are_not_refused) {
    struct client *terminals[TERMINALS];
    for (size_t i = 0; i < TERMINALS; i++) terminals[i] = another_terminal(north);
    rig.settings.core.requests_per_second = 1;
    uint64_t began_ms = rig.now_ms;
    for (size_t i = 0; i < TERMINALS; i++) ask_for_history(terminals[i]);
    for (size_t i = 0; i < TERMINALS; i++) assert_answer(terminals[i], "ok");
    assert_int_equal(rig.now_ms - began_ms, (TERMINALS - 5) * SECOND);
}

STORY(a_bot_waits_behind_one_thought_of_another_account_and_is_not_charged) {
    rig.settings.core.bots_thinking = 1;
    for (int i = 0; i < 3; i++) {
        PLAY(north, "graze", .bot_level = wire_text("hard"));
        move(north, "1b");
    }
    PLAY(south, "graze", .bot_level = wire_text("easy"), .clock = CLOCK(SECOND, 0));
    move(south, "1b");
    rig_wait(&rig, MINUTE);
    rig_finish_thought(&rig, 0);
    rig_settle(&rig);
    rig_finish_thought(&rig, 0);
    rig_settle(&rig);
    assert_in_play(south);
    assert_int_equal(seen(south)->board.state.ply, 2);
    assert_int_equal(seen(south)->players[1].clock_ms, SECOND);
}

STORY(one_account_s_bots_leave_a_thread_for_others) {
    for (int i = 0; i < 3; i++) {
        PLAY(north, "graze", .bot_level = wire_text("hard"));
        move(north, "1b");
    }
    assert_int_equal(rig.thought_count, 1);
    PLAY(south, "graze", .bot_level = wire_text("easy"));
    move(south, "1b");
    assert_int_equal(rig.thought_count, 2);
}

STORY(idle_rooms_make_way_when_memory_is_full) {
    rig.settings.core.rooms_in_memory = 2;
    for (int i = 0; i < 2; i++) {
        PLAY(north, "graze", .bot_level = wire_text("easy"));
        ASK(north, RESIGN);
    }
    client_drop(north);
    PLAY(south, "graze", .room = wire_text("lawn"));
    assert_int_equal(core_stats(rig.core)->rooms, 2);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(a_move_does_not_wait_for_a_look_up),
        TELL(a_look_up_sees_what_the_request_before_it_did),
        TELL(a_look_up_waits_behind_one_of_another_account_at_most),
        TELL(connections_of_one_account_wait_for_one_share_and_are_not_refused),
        TELL(a_bot_waits_behind_one_thought_of_another_account_and_is_not_charged),
        TELL(one_account_s_bots_leave_a_thread_for_others),
        TELL(idle_rooms_make_way_when_memory_is_full),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
