#include "timeouts.h"

#include "audience.h"
#include "clocks.h"
#include "match.h"

#include <assert.h>

static void expire_contest(struct core *core, struct room *room) {
    uint64_t first_ms = clocks_forfeit_due_ms(core, room, 0),
             second_ms = clocks_forfeit_due_ms(core, room, 1);
    uint64_t forfeit_ms = earlier(first_ms, second_ms);
    uint64_t abort_ms = clocks_abort_due_ms(core, room);
    if (!room_ply(room)) abort_ms = earlier(abort_ms, forfeit_ms);
    if (clocks_flag_due_ms(core, room) <= earlier(earlier(forfeit_ms, abort_ms), core->play_ms)) {
        match_end(core, room, 1 - room->turn, "timeout");
    } else if (abort_ms <= earlier(forfeit_ms, core->play_ms)) {
        match_abort(core, room);
    } else if (forfeit_ms <= core->play_ms) {
        match_end(core, room, first_ms == second_ms ? GAME_NO_PLAYER : first_ms < second_ms,
                  "abandoned");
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
        bool ticked = match_move(core, room, GAME_TICK, &error);
        assert(ticked);
    } else if (room->terms.rules.open_seats) {
        match_pass_turn(core, room);
        room_changed(core, room);
    } else {
        expire_contest(core, room);
    }
}
