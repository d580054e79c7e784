#include "lapses.h"

#include "audience.h"
#include "clocks.h"
#include "leaving.h"
#include "seats.h"

static void lapse(struct core *core, struct room *room, struct seat *seat) {
    if (room->phase == MEADOW__PHASE__PHASE_WAITING) {
        member_expel(core, seat->member, "lapsed", SEAT_LAPSED, NULL);
        seat_forfeit(core, room, seat);
        return;
    }
    seat->busy = true;
    if (!seat->wants_again) return;
    seat->wants_again = false;
    room_changed(core, room);
}

void lapses_note_busy(struct core *core, const char *name) {
    const struct account *account = account_find(core, name);
    for (struct session *session = account ? account->sessions : NULL; session;
         session = session->next_of_account) {
        for (struct member *member = session->members, *next; member; member = next) {
            next = member->next_of_session;
            struct room *room = member->room;
            struct seat *seat = member_seat(member);
            if (seat && terms_are_timed(&room->terms) && !room_is_timed_play(room))
                lapse(core, room, seat);
        }
    }
}

void lapses_note_game(struct core *core, const struct room *room) {
    for (size_t i = 0; i < room->player_count && room_is_timed_play(room); i++) {
        const struct person *player = &room->players[i];
        if (player->bot) continue;
        lapses_note_busy(core, player->name);
        if (core->neighbours) core->neighbours->busy(core->neighbours->context, player->name);
    }
}
