/* Tournaments in which someone does not play on. East organises. */
#include "followers.h"
#include "rooms.h"
#include "story.h"
#include "tournaments.h"

#include <stdio.h>

#define CUP MESSAGE(TournamentRef, tournament_ref, .name = wire_text("cup"))

static void ask(struct client *client, Meadow__Request__KindCase kind) {
    client_send(client, kind, CUP);
    assert_answer(client, "ok");
}

static void organise(const char *format, uint32_t move_ms) {
    Meadow__Play terms = MEADOW__PLAY__INIT;
    terms.game = wire_text("graze");
    terms.clock = MESSAGE(Clock, clock, .move_ms = move_ms);
    SEND(east, CREATE_TOURNAMENT, CreateTournament, create_tournament, .name = wire_text("cup"),
         .format = wire_text(format), .rounds = 4, .terms = &terms);
    assert_answer(east, "ok");
    ask(north, MEADOW__REQUEST__KIND_ENTER_TOURNAMENT);
    ask(south, MEADOW__REQUEST__KIND_ENTER_TOURNAMENT);
}

static void start(const char *format, uint32_t move_ms) {
    organise(format, move_ms);
    ask(east, MEADOW__REQUEST__KIND_START_TOURNAMENT);
}

static const Meadow__TournamentPage *page(struct client *client, Meadow__GetTournament__Part part) {
    if (!client->session) sign_in(client);
    SEND(client, GET_TOURNAMENT, GetTournament, get_tournament, .tournament = CUP, .part = part);
    assert_answer(client, "ok");
    return client->reply->tournament_page;
}

static const Meadow__Tournament *facts(struct client *client) {
    return page(client, MEADOW__GET_TOURNAMENT__PART__ACTS)->tournament;
}

static void sit_down(struct client *client) {
    send_join(client, facts(client)->room, "", true);
    assert_answer(client, "ok");
}

static void south_sits_idle_for(uint64_t ms) {
    sit_down(north);
    sit_down(south);
    if (strcmp(on_turn(north), "north") == 0) move(north, "1a");
    rig_wait(&rig, ms);
}

static void assert_second_miss_withdraws(uint64_t patience_ms) {
    south_sits_idle_for(patience_ms);
    assert_int_equal(facts(south)->entry, MEADOW__ENTRY__ENTRY_ENTERED);
    south_sits_idle_for(patience_ms);
    assert_int_equal(facts(south)->phase, MEADOW__PHASE__PHASE_OVER);
    crash_for(SECOND);
    assert_int_equal(facts(south)->entry, MEADOW__ENTRY__ENTRY_LEFT);
    assert_int_equal(facts(north)->entry, MEADOW__ENTRY__ENTRY_ENTERED);
}

STORY(no_one_waits_a_third_time_for_someone_who_never_moves) {
    start("round-robin", MINUTE);
    assert_second_miss_withdraws(31 * SECOND);
}

STORY(nor_when_a_short_move_time_runs_out_first) {
    start("swiss", 5 * SECOND);
    assert_second_miss_withdraws(6 * SECOND);
}

STORY(one_who_moves_and_then_runs_out_of_time_stays_in) {
    start("round-robin", 5 * SECOND);
    south_sits_idle_for(6 * SECOND);
    sit_down(north);
    sit_down(south);
    move(south, "1a");
    move(north, "2a");
    rig_wait(&rig, 6 * SECOND);
    assert_int_equal(facts(south)->pairings, 3);
    assert_int_equal(facts(south)->entry, MEADOW__ENTRY__ENTRY_ENTERED);
}

STORY(an_erased_entrant_has_no_seat_in_the_games_that_they_then_forfeit) {
    start("round-robin", MINUTE);
    operate(MEADOW__ACTION__ACTION_ERASE, south);
    assert_int_equal(facts(north)->pairings, 8);
    for (const struct room *room = rig.core->rooms->by_key; room; room = room->hh.next) {
        assert_int_equal(room->seat_count, 1);
        assert_string_equal(room->seats[0].person.name, "north");
    }
    assert_int_equal(HASH_COUNT(rig.core->rooms->by_key), 8);
}

static void assert_stopped(void) {
    const Meadow__TournamentPage *acts = page(north, MEADOW__GET_TOURNAMENT__PART__ACTS);
    assert_true(acts->tournament->cancelled);
    assert_int_equal(acts->n_acts, 1);
    assert_non_null(strstr(acts->acts[0]->message, "its organiser was banned or erased"));
}

STORY(banning_the_organiser_cancels_a_tournament_in_play) {
    start("swiss", MINUTE);
    sit_down(north);
    operate(MEADOW__ACTION__ACTION_BAN, east);
    assert_result(north, "", "cancelled");
    crash_for(SECOND);
    assert_stopped();
}

STORY(erasing_the_organiser_cancels_one_that_is_not_in_memory) {
    organise("swiss", MINUTE);
    crash_for(SECOND);
    operate(MEADOW__ACTION__ACTION_ERASE, east);
    assert_stopped();
}

STORY(followers_of_finished_tournaments_keep_no_new_one_out) {
    Meadow__Play terms = MEADOW__PLAY__INIT;
    terms.game = wire_text("graze");
    struct client *fan = NULL;
    for (int i = 0; i < MAX_TOURNAMENTS_IN_MEMORY; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", i);
        if (i % MAX_FOLLOWED == 0)
            fan = sign_in(client_add(&rig, name, (uint8_t)(10 + i / MAX_FOLLOWED)));
        SEND(fan, CREATE_TOURNAMENT, CreateTournament, create_tournament, .name = wire_text(name),
             .format = wire_text("swiss"), .terms = &terms);
        assert_answer(fan, "ok");
        client_send(fan, MEADOW__REQUEST__KIND_CANCEL_TOURNAMENT,
                    MESSAGE(TournamentRef, tournament_ref, .name = wire_text(name)));
        assert_answer(fan, "ok");
        rig_wait(&rig, SECOND);
    }
    organise("swiss", MINUTE);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(no_one_waits_a_third_time_for_someone_who_never_moves),
        TELL(nor_when_a_short_move_time_runs_out_first),
        TELL(one_who_moves_and_then_runs_out_of_time_stays_in),
        TELL(an_erased_entrant_has_no_seat_in_the_games_that_they_then_forfeit),
        TELL(banning_the_organiser_cancels_a_tournament_in_play),
        TELL(erasing_the_organiser_cancels_one_that_is_not_in_memory),
        TELL(followers_of_finished_tournaments_keep_no_new_one_out),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
