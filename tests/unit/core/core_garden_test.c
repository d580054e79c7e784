#include "rooms.h"
#include "story.h"

static void start_garden(void) {
    PLAY(north, "garden", .room = wire_text("lawn"));
}

static void plant_rows(struct client *client, int rows) {
    for (int row = 0; row < rows; row++) move(client, "rose");
}

STORY(the_turn_goes_round_the_connected_in_the_order_they_joined) {
    start_garden();
    move(north, "daisy");
    join(south);
    join(east);
    move(north, "daisy");
    move(south, "rose");
    client_drop(north);
    move(east, "tulip");
    assert_string_equal(on_turn(east), "south");
}

STORY(the_turn_passes_when_its_holder_goes) {
    start_garden();
    join(south);
    join(east);
    client_drop(north);
    rig_settle(&rig);
    assert_string_equal(on_turn(east), "south");
    ASK(south, LEAVE);
    assert_string_equal(on_turn(east), "east");
}

STORY(idling_counts_only_while_another_waits) {
    start_garden();
    rig_wait(&rig, 5 * MINUTE);
    join(south);
    rig_wait(&rig, MINUTE - 1);
    assert_string_equal(on_turn(south), "north");
    rig_wait(&rig, 1);
    assert_string_equal(on_turn(south), "south");
}

STORY(changing_terminals_does_not_buy_an_idler_more_time) {
    start_garden();
    join(south);
    rig_wait(&rig, MINUTE - 1);
    join(another_terminal(north));
    rig_wait(&rig, 1);
    assert_string_equal(on_turn(south), "south");
}

STORY(a_newcomer_to_a_full_garden_replaces_the_longest_away) {
    start_garden();
    join(south);
    join(east);
    join(client_add(&rig, "west", 4));
    join(client_add(&rig, "upper", 5));
    struct client *lower = sign_in(client_add(&rig, "lower", 6));
    send_join(lower, "lawn", "", false);
    assert_answer(lower, "room_full");
    client_drop(east);
    client_drop(south);
    join(lower);
    assert_int_equal(mirror_seat_of(seen(lower), "east"), MIRROR_NO_SEAT);
    assert_int_equal(mirror_seat_of(seen(lower), "south"), 1);
}

STORY(a_garden_blooms_through_a_crash_with_no_one_there) {
    start_garden();
    plant_rows(north, 5);
    rig_wait(&rig, SECOND);
    assert_int_equal(seen(north)->board.state.ply, 6);
    crash_for(SECOND);
    rig_wait(&rig, 5 * SECOND);
    watch(east);
    assert_result(east, "", "bloomed");
    assert_int_equal(seen(east)->players[0].score, 25);
}

STORY(any_gardener_starts_the_next_season_and_the_tally_stays) {
    start_garden();
    plant_rows(north, 5);
    join(south);
    rig_wait(&rig, 5 * SECOND);
    ASK(south, AGAIN);
    assert_in_play(north);
    crash_for(40ULL * DAY);
    join(south);
    assert_int_equal(seen(south)->tally->seasons, 1);
    assert_int_equal(seen(south)->tally->players[0]->count, 25);
}

STORY(after_a_restart_the_turn_is_kept_for_a_moment) {
    start_garden();
    join(south);
    crash_for(SECOND);
    join(south);
    assert_string_equal(on_turn(south), "north");
    rig_wait(&rig, 5 * SECOND);
    assert_string_equal(on_turn(south), "south");
}

STORY(a_garden_has_no_resigning) {
    start_garden();
    send_about_game(north, north->entered, MEADOW__REQUEST__KIND_RESIGN);
    assert_answer(north, "not_allowed");
}

/* Returns their place in the garden's tally, or 0 if they are not shown. */
static size_t plant_season(const char *name, uint8_t key) {
    struct client *gardener = sign_in(client_add(&rig, name, key));
    PLAY(gardener, "garden", .room = wire_text("lawn"));
    plant_rows(gardener, 5);
    rig_wait(&rig, MINUTE);
    SEND(gardener, LEAVE, GameRef, game_ref, .room = wire_text("lawn"));
    assert_answer(gardener, "ok");
    client_drop(gardener);
    client_free(rig.clients[--rig.client_count]);
    const struct buffer *list = &rooms_find(rig.core, "lawn")->extras->tallied;
    const struct tallied *tallied = (void *)list->data;
    for (size_t i = 0; i < list->size / sizeof *tallied && i < ROOM_TALLY_LEADERS; i++)
        if (strcmp(tallied[i].person.name, name) == 0) return i + 1;
    return 0;
}

STORY(a_newcomer_can_climb_into_a_full_tally) {
    for (uint32_t i = 0; i < ROOM_TALLY_LEADERS; i++) {
        char name[TEXT_NAME_SIZE];
        snprintf(name, sizeof name, "gardener%u", i);
        assert_int_equal(plant_season(name, (uint8_t)(100 + i)), i + 1);
    }
    assert_int_equal(plant_season("newcomer", 50), 0);
    crash_for(SECOND);
    assert_int_equal(plant_season("newcomer", 50), 1);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(the_turn_goes_round_the_connected_in_the_order_they_joined),
        TELL(the_turn_passes_when_its_holder_goes),
        TELL(a_newcomer_can_climb_into_a_full_tally),
        TELL(idling_counts_only_while_another_waits),
        TELL(changing_terminals_does_not_buy_an_idler_more_time),
        TELL(a_newcomer_to_a_full_garden_replaces_the_longest_away),
        TELL(a_garden_blooms_through_a_crash_with_no_one_there),
        TELL(any_gardener_starts_the_next_season_and_the_tally_stays),
        TELL(after_a_restart_the_turn_is_kept_for_a_moment),
        TELL(a_garden_has_no_resigning),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
