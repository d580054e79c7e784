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

static void expire_contest(struct core *core, struct room *room) {
    struct first_due flag = first_due(core, room, clocks_flag_due_ms),
                     away = first_due(core, room, clocks_forfeit_due_ms);
    uint64_t abort_ms = first_due(core, room, clocks_abort_due_ms).ms;
    if (!room_ply(room)) abort_ms = earlier(abort_ms, away.ms);
    if (flag.seat && flag.ms <= earlier(earlier(away.ms, abort_ms), core->play_ms)) {
        match_forfeit(core, room, flag.seat, "timeout");
    } else if (abort_ms <= earlier(away.ms, core->play_ms)) {
        match_abort(core, room);
    } else if (away.seat && away.ms <= core->play_ms) {
        if (all_went_at_once(core, room, away.ms))
            match_end(core, room, "abandoned");
        else
            match_forfeit(core, room, away.seat, "abandoned");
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
