/* The clock of a player who is here by way of another node. */
#include "neighbours.h"
#include "session.h"
#include "story.h"

static uint64_t overdue_ms;

static uint64_t tell_overdue(const struct session *visitor) {
    (void)visitor;
    return overdue_ms;
}

static void note(void *context, struct session *session, enum session_news news) {
    (void)context, (void)session, (void)news;
}

static void unfollow(void *context, struct session *visitor, uint64_t room_id, bool spectator) {
    (void)context, (void)visitor, (void)room_id, (void)spectator;
}

/* South has 20 seconds, is a visitor, and takes the seat back here after 10. */
static void come_back_after_ten_seconds(void) {
    static const struct neighbours neighbours = {
        .note = note, .unfollow = unfollow, .overdue_ms = tell_overdue};
    rig.settings.core.lag_allowance_ms = 0;
    PLAY(north, "graze", .room = wire_text("lawn"), .clock = CLOCK(20 * SECOND, 0));
    join(south);
    move(north, "1b");
    rig_wait(&rig, 10 * SECOND - SIGN_IN_MS);
    core_set_neighbours(rig.core, &neighbours);
    south->session->kind = SESSION_REMOTE;
    join(another_terminal(south));
}

static void assert_flag_falls_in(uint64_t ms) {
    rig_wait(&rig, ms - 1);
    assert_in_play(north);
    rig_wait(&rig, 1);
    assert_result(north, "north", "timeout");
}

STORY(the_time_since_a_node_fell_silent_is_given_back) {
    overdue_ms = 2 * SECOND;
    come_back_after_ten_seconds();
    assert_flag_falls_in(12 * SECOND);
}

STORY(no_more_than_the_turn_is_given_back) {
    overdue_ms = MINUTE;
    come_back_after_ten_seconds();
    assert_flag_falls_in(20 * SECOND);
}

STORY(moving_from_a_healthy_node_gains_nothing) {
    overdue_ms = 0;
    come_back_after_ten_seconds();
    assert_flag_falls_in(10 * SECOND);
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(the_time_since_a_node_fell_silent_is_given_back),
        TELL(no_more_than_the_turn_is_given_back),
        TELL(moving_from_a_healthy_node_gains_nothing),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
