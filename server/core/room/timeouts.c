#include "timeouts.h"

#include "audience.h"
#include "clocks.h"
#include "match.h"

#include <assert.h>

typedef uint64_t seat_due(const struct core *core, const struct room *room,
                          const struct seat *seat);

struct first_due {
    uint64_t ms;
    struct seat *seat;
};

static struct first_due first_due(const struct core *core, const struct room *room, seat_due *due) {
    struct first_due first = {CORE_NEVER, NULL};
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (due(core, room, seat) < first.ms)
            first = (struct first_due){due(core, room, seat), seat};
    return first;
}

/* As after a restart that no one comes back from. */
static bool all_went_at_once(const struct core *core, const struct room *room, uint64_t due_ms) {
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (!seat_forfeit_reason(room, seat) && clocks_forfeit_due_ms(core, room, seat) != due_ms)
            return false;
    return true;
}

/* In a tournament, one who never begins loses. Elsewhere the game is only called off. */
static void end_unbegun(struct core *core, struct room *room, struct seat *seat) {
    if (room_fixture(room))
        match_forfeit(core, room, seat, "forfeit");
    else
        match_abort(core, room);
}

static void end_for_absence(struct core *core, struct room *room, struct first_due away) {
    bool unbegun = room_fixture(room) ? !position_has_moved(&room->position, away.seat->player)
                                      : !room_ply(room);
    if (all_went_at_once(core, room, away.ms) && (room_fixture(room) || !unbegun))
        match_end(core, room, unbegun ? "forfeit" : "abandoned");
    else if (unbegun)
        end_unbegun(core, room, away.seat);
    else
        match_forfeit(core, room, away.seat, "abandoned");
}

static void expire_contest(struct core *core, struct room *room) {
    struct first_due flag = first_due(core, room, clocks_flag_due_ms),
                     late = first_due(core, room, clocks_abort_due_ms),
                     away = first_due(core, room, clocks_forfeit_due_ms);
    if (flag.seat && flag.ms <= earlier(earlier(away.ms, late.ms), core->play_ms)) {
        match_forfeit(core, room, flag.seat, "timeout");
    } else if (late.seat && late.ms <= earlier(away.ms, core->play_ms)) {
        end_unbegun(core, room, late.seat);
    } else if (away.seat && away.ms <= core->play_ms) {
        end_for_absence(core, room, away);
    } else {
        room->clocks_wait = false;
        room->turn_started_ms = core->play_ms;
        room_publish(core, room);
    }
}

void timeouts_apply(struct core *core, struct room *room) {
    if (clocks_due_ms(core, room) > core->play_ms) return;
    if (room_is_ticking(room)) {
        struct game_error error;
        bool ticked = match_move(core, room, NULL, GAME_TICK, &error);
        assert(ticked);
    } else if (room->terms.rules.open_seats) {
        match_pass_turn(core, room);
        room_changed(core, room);
    } else {
        do expire_contest(core, room);
        while (clocks_due_ms(core, room) <= core->play_ms);
    }
}
