#include "story.h"

static void seek(struct client *client, const char *game) {
    PLAY(client, game, .rated = true);
}

static void assert_paired(const struct client *one, const struct client *other) {
    assert_string_equal(seen(one)->room, seen(other)->room);
    assert_in_play(one);
}

/* Leaves north on 1662 and south on 1338. */
static void north_beats_south(void) {
    move(north, "1b");
    move(south, "2c");
    ASK(south, RESIGN);
}

STORY(only_the_same_game_and_clock_are_paired) {
    seek(north, "graze");
    PLAY(south, "graze", .rated = true, .clock = CLOCK(MINUTE, 0));
    rig_wait(&rig, MINUTE);
    assert_true(seen(north)->seeking);
    seek(east, "graze");
    assert_paired(north, east);
    assert_true(seen(south)->seeking);
}

STORY(another_game_option_or_increment_is_not_paired) {
    Meadow__Option *short_game = MESSAGE(Option, option, .name = "target", .value = "3");
    struct client *west = sign_in(client_add(&rig, "west", 4));
    PLAY(north, "sboard", .clock = CLOCK(MINUTE, 0));
    PLAY(south, "graze", .clock = CLOCK(MINUTE, 0));
    PLAY(east, "sboard", .clock = CLOCK(MINUTE, SECOND));
    PLAY(west, "sboard", .clock = CLOCK(MINUTE, 0), .n_options = 1, .options = &short_game);
    rig_wait(&rig, MINUTE);
    for (size_t i = 0; i < rig.client_count; i++) assert_true(seen(rig.clients[i])->seeking);
}

STORY(the_range_of_ratings_widens_with_the_wait) {
    start_contest(NULL);
    north_beats_south();
    seek(north, "graze");
    seek(south, "graze");
    rig_wait(&rig, 2 * SECOND);
    assert_true(seen(north)->seeking);
    rig_wait(&rig, SECOND);
    assert_string_equal(south->left, "paired");
    assert_paired(north, south);
}

STORY(no_one_is_paired_with_themselves) {
    struct client *twin = another_terminal(north);
    seek(north, "graze");
    seek(twin, "graze");
    rig_wait(&rig, MINUTE);
    assert_int_equal(seen(twin)->seat_count, 1);
}

STORY(no_one_is_paired_after_leaving) {
    seek(north, "graze");
    client_drop(north);
    seek(south, "graze");
    assert_true(seen(south)->seeking);
    ASK(south, LEAVE);
    seek(east, "graze");
    rig_wait(&rig, MINUTE);
    assert_true(seen(east)->seeking);
}

STORY(being_paired_at_once_ends_an_earlier_search) {
    seek(north, "sboard");
    seek(south, "graze");
    seek(north, "graze");
    assert_paired(north, south);
    assert_string_equal(north->left, "closed");
    seek(east, "sboard");
    assert_true(seen(east)->seeking);
}

STORY(a_block_prevents_pairing_and_challenges) {
    SEND(north, BLOCK, Block, block, .name = wire_text("south"));
    seek(north, "graze");
    seek(south, "graze");
    rig_wait(&rig, MINUTE);
    assert_true(seen(south)->seeking);
    SEND(south, PLAY, Play, play, .game = wire_text("graze"), .opponent = wire_text("north"),
         .clock = CLOCK(MINUTE, 0));
    assert_answer(south, "not_online");
}

STORY(a_block_prevents_pairing_when_the_blocked_player_was_waiting) {
    SEND(north, BLOCK, Block, block, .name = wire_text("south"));
    seek(south, "graze");
    seek(north, "graze");
    rig_wait(&rig, MINUTE);
    assert_true(seen(north)->seeking);
}

STORY(a_block_counts_even_if_the_link_that_sent_it_drops) {
    struct client *twin = another_terminal(north);
    SEND(twin, BLOCK, Block, block, .name = wire_text("south"));
    client_deliver(twin);
    client_drop(twin);
    seek(north, "graze");
    seek(south, "graze");
    assert_true(seen(south)->seeking);
}

STORY(a_challenge_keeps_the_seat_for_its_player) {
    PLAY(north, "graze", .room = wire_text("lawn"), .opponent = wire_text("south"));
    send_join(east, "lawn", "", false);
    assert_answer(east, "room_full");
    join(south);
    assert_paired(north, south);
}

STORY(a_rating_changes_once_whatever_follows_the_result) {
    start_contest(NULL);
    north_beats_south();
    assert_int_equal(seen(east)->seats[0].rating_change, 162);
    send_about_game(south, south->entered, MEADOW__REQUEST__KIND_RESIGN);
    assert_answer(south, "game_over");
    crash_for(SECOND);
    join(north);
    SEND(north, GET_PROFILE, GetProfile, get_profile, .name = wire_text("north"));
    assert_answer(north, "ok");
    assert_int_equal(north->reply->profile->standings[0]->rating, 1662);
    assert_int_equal(north->reply->profile->standings[0]->games, 1);
}

STORY(a_game_starts_with_the_ratings_that_its_players_have_by_then) {
    PLAY(north, "graze", .room = wire_text("yard"), .rated = true);
    start_contest(NULL);
    north_beats_south();
    send_join(east, "yard", "", false);
    assert_answer(east, "ok");
    assert_int_equal(seen(east)->seats[0].rating, 1662);
}

STORY(a_room_that_everyone_left_before_the_rematch_frees_its_quota) {
    rig.settings.core.rooms_per_account = 1;
    start_contest(NULL);
    north_beats_south();
    ASK(north, AGAIN);
    ASK(south, LEAVE);
    SEND(north, PLAY, Play, play, .game = wire_text("graze"));
    assert_answer(north, "too_many_rooms");
    ASK(north, LEAVE);
    seek(north, "graze");
}

STORY(a_bot_thinks_for_a_twentieth_of_a_short_clock) {
    PLAY(north, "graze", .bot_level = wire_text("hard"), .clock = CLOCK(2 * SECOND, 0));
    move(north, "1b");
    assert_int_equal(rig.thought_count, 1);
    assert_int_equal(rig.thoughts[0].budget_ms, 2 * SECOND / 20);
}

STORY(bots_take_turns_to_think_and_their_games_are_casual) {
    for (size_t i = 0; i < 3; i++) {
        PLAY(rig.clients[i], "graze", .bot_level = wire_text("hard"), .rated = true);
        move(rig.clients[i], "1b");
    }
    assert_false(seen(north)->rated);
    assert_int_equal(rig.thought_count, 2);
    rig_finish_thought(&rig, 0);
    rig_settle(&rig);
    assert_int_equal(seen(north)->board.state.ply, 2);
    assert_int_equal(rig.thought_count, 2);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(only_the_same_game_and_clock_are_paired),
        TELL(another_game_option_or_increment_is_not_paired),
        TELL(the_range_of_ratings_widens_with_the_wait),
        TELL(no_one_is_paired_with_themselves),
        TELL(no_one_is_paired_after_leaving),
        TELL(being_paired_at_once_ends_an_earlier_search),
        TELL(a_block_prevents_pairing_and_challenges),
        TELL(a_block_prevents_pairing_when_the_blocked_player_was_waiting),
        TELL(a_block_counts_even_if_the_link_that_sent_it_drops),
        TELL(a_challenge_keeps_the_seat_for_its_player),
        TELL(a_rating_changes_once_whatever_follows_the_result),
        TELL(a_game_starts_with_the_ratings_that_its_players_have_by_then),
        TELL(a_room_that_everyone_left_before_the_rematch_frees_its_quota),
        TELL(a_bot_thinks_for_a_twentieth_of_a_short_clock),
        TELL(bots_take_turns_to_think_and_their_games_are_casual),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
