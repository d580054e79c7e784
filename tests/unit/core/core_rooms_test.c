/* What becomes of rooms that people leave behind. */
#include "story.h"

#include <stdio.h>

static size_t count_listed(void) {
    if (!east->session) sign_in(east);
    SEND(east, LIST_ROOMS, ListRooms, list_rooms, .mine = false);
    assert_answer(east, "ok");
    return east->reply->rooms->n_rooms;
}

STORY(leaving_a_garden_frees_its_place_in_the_quota) {
    rig.settings.core.rooms_per_account = 1;
    PLAY(north, "garden", .room = wire_text("lawn"));
    move(north, "rose");
    join(south);
    struct view *garden = north->entered;
    SEND(north, PLAY, Play, play, .game = wire_text("graze"));
    assert_answer(north, "too_many_rooms");
    send_about_game(north, garden, MEADOW__REQUEST__KIND_LEAVE);
    assert_answer(north, "ok");
    PLAY(north, "graze", .rated = false);
}

STORY(a_seeker_who_does_not_come_back_after_a_crash_leaves_the_list) {
    PLAY(north, "graze", .rated = true);
    crash_for(SECOND);
    rig_wait(&rig, MINUTE);
    assert_int_equal(count_listed(), 0);
}

STORY(a_seeker_who_comes_back_after_a_crash_is_paired) {
    PLAY(north, "graze", .rated = true);
    crash_for(SECOND);
    send_join(sign_in(north), north->entered->room, "", true);
    assert_answer(north, "ok");
    sign_in(south);
    PLAY(south, "graze", .rated = true);
    assert_in_play(north);
}

STORY(a_finished_contest_leaves_the_list_after_a_crash_and_then_sleeps) {
    start_contest(NULL);
    ASK(north, RESIGN);
    assert_int_equal(count_listed(), 1);
    crash_for(SECOND);
    rig_wait(&rig, MINUTE);
    assert_int_equal(count_listed(), 0);
    crash_for(SECOND);
    assert_int_equal(core_stats(rig.core)->rooms, 0);
}

STORY(after_the_result_a_seat_whose_player_has_gone_yields_to_a_newcomer) {
    start_contest(NULL);
    ASK(north, RESIGN);
    send_join(east, "lawn", "", false);
    assert_answer(east, "room_full");
    assert_false(east->reply->error->temporary);
    client_drop(south);
    join(east);
    assert_in_play(north);
}

STORY(a_removed_spectator_stays_out_after_a_crash) {
    start_contest(NULL);
    SEND(north, REMOVE, Remove, remove, .room = wire_text("lawn"), .name = wire_text("east"));
    assert_answer(north, "ok");
    crash_for(SECOND);
    send_watch(sign_in(east), "lawn", "");
    assert_answer(east, "removed");
}

STORY(a_full_server_says_that_it_will_pass) {
    rig.settings.core.rooms_in_memory = 1;
    PLAY(north, "graze", .room = wire_text("lawn"));
    send_join(south, "yard", "", false);
    assert_answer(south, "server_full");
    assert_true(south->reply->error->temporary);
}

STORY(a_room_with_two_erased_players_still_loads) {
    start_contest(NULL);
    move(north, "1b");
    operate(MEADOW__ACTION__ACTION_ERASE, north);
    operate(MEADOW__ACTION__ACTION_ERASE, south);
    crash_for(SECOND);
    watch(east);
    assert_string_equal(seen(east)->players[1].name, ADMIN_ERASED_NAME);
}

STORY(an_erasure_cut_short_by_a_crash_does_not_leave_the_opponent_waiting) {
    start_contest(NULL);
    move(north, "1b");
    order(MEADOW__ACTION__ACTION_ERASE, "south", NULL);
    rig_flush(&rig);
    rig_write(&rig);
    crash_for(SECOND);
    join(north);
    assert_result(north, "north", "resigned");
}

static void lose_room_in_the_midst_of(Meadow__Action action, const char *name) {
    bool done = false;
    order(action, name, &done);
    rig_fence(&rig, "lawn");
    rig_settle(&rig);
    assert_true(done);
}

STORY(a_room_that_is_lost_while_it_is_closed_still_has_its_game_archived) {
    start_contest(NULL);
    move(north, "1b");
    char game_id[MIRROR_WORD_SIZE];
    snprintf(game_id, sizeof game_id, "%s", north->entered->mirror.game_id);
    lose_room_in_the_midst_of(MEADOW__ACTION__ACTION_CLOSE, "lawn");
    sign_in(east);
    SEND(east, GET_GAME, GetGame, get_game, .game_id = wire_text(game_id));
    assert_answer(east, "ok");
}

static void lose_room_while_south_is_put_out(Meadow__Action action) {
    start_contest(NULL);
    move(north, "1b");
    lose_room_in_the_midst_of(action, "south");
    join(north);
    assert_result(north, "north", "resigned");
}

STORY(a_room_that_is_lost_during_a_ban_does_not_wait_for_the_banned) {
    lose_room_while_south_is_put_out(MEADOW__ACTION__ACTION_BAN);
}

STORY(nor_one_that_is_lost_during_an_erasure_for_the_erased) {
    lose_room_while_south_is_put_out(MEADOW__ACTION__ACTION_ERASE);
}

/* East's request loads the room a commit too soon, so that it has left again by the next step. */
static void evict_room_in_the_midst_of(Meadow__Action action, const char *name) {
    rig.settings.core.room_idle_ms = 20;
    start_contest(NULL);
    move(north, "1b");
    move(south, "2a");
    crash_for(SECOND);
    sign_in(east);
    rig_wait(&rig, SECOND);
    bool done = false;
    order(action, name, &done);
    send_join(east, "lawn", "", false);
    client_deliver(east);
    rig_flush(&rig);
    rig_write(&rig);
    rig_report(&rig);
    rig_jump(&rig, 20);
    rig_settle(&rig);
    assert_true(done);
}

static const char *reason_of_norths_only_game(void) {
    SEND(east, LIST_GAMES, ListGames, list_games, .name = wire_text("north"));
    assert_answer(east, "ok");
    assert_int_equal(east->reply->games->n_games, 1);
    return east->reply->games->games[0]->result->reason;
}

STORY(a_room_that_is_evicted_while_it_is_closed_still_has_its_game_archived) {
    evict_room_in_the_midst_of(MEADOW__ACTION__ACTION_CLOSE, "lawn");
    assert_string_equal(reason_of_norths_only_game(), "abandoned");
}

STORY(a_room_that_is_evicted_during_a_ban_does_not_wait_for_the_banned) {
    evict_room_in_the_midst_of(MEADOW__ACTION__ACTION_BAN, "south");
    assert_string_equal(reason_of_norths_only_game(), "resigned");
}

static size_t tallied;

static void note_tally(void *context, const Meadow__Event *event) {
    (void)context;
    if (event->kind_case == MEADOW__EVENT__KIND_STATE) tallied = event->state->tally->n_players;
}

STORY(an_erased_gardener_is_not_in_the_tally_of_their_last_season) {
    rig.watcher.sent = note_tally;
    PLAY(north, "garden", .room = wire_text("lawn"));
    move(north, "rose");
    join(south);
    operate(MEADOW__ACTION__ACTION_ERASE, north);
    for (int row = 1; row < 5; row++) move(south, "rose");
    rig_wait(&rig, 5 * MINUTE);
    assert_string_equal(seen(south)->reason, "bloomed");
    assert_int_equal(tallied, 1);
}

STORY(a_record_has_one_id) {
    char id[MIRROR_WORD_SIZE + 1] = "";
    start_contest(NULL);
    ASK(north, RESIGN);
    int length = snprintf(id, sizeof id, "%s", east->entered->mirror.game_id);
    SEND(east, GET_GAME, GetGame, get_game, .game_id = wire_text(id));
    assert_answer(east, "ok");
    id[length] = '0';
    SEND(east, GET_GAME, GetGame, get_game, .game_id = wire_text(id));
    assert_answer(east, "no_such_record");
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(leaving_a_garden_frees_its_place_in_the_quota),
        TELL(a_seeker_who_does_not_come_back_after_a_crash_leaves_the_list),
        TELL(a_seeker_who_comes_back_after_a_crash_is_paired),
        TELL(a_finished_contest_leaves_the_list_after_a_crash_and_then_sleeps),
        TELL(after_the_result_a_seat_whose_player_has_gone_yields_to_a_newcomer),
        TELL(a_removed_spectator_stays_out_after_a_crash),
        TELL(a_full_server_says_that_it_will_pass),
        TELL(a_room_with_two_erased_players_still_loads),
        TELL(an_erasure_cut_short_by_a_crash_does_not_leave_the_opponent_waiting),
        TELL(a_room_that_is_lost_while_it_is_closed_still_has_its_game_archived),
        TELL(a_room_that_is_lost_during_a_ban_does_not_wait_for_the_banned),
        TELL(nor_one_that_is_lost_during_an_erasure_for_the_erased),
        TELL(a_room_that_is_evicted_while_it_is_closed_still_has_its_game_archived),
        TELL(a_room_that_is_evicted_during_a_ban_does_not_wait_for_the_banned),
        TELL(an_erased_gardener_is_not_in_the_tally_of_their_last_season),
        TELL(a_record_has_one_id),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
