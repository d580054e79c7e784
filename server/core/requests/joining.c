/* Coming into rooms that exist. */
#include "audience.h"
#include "barriers.h"
#include "handlers.h"
#include "match.h"
#include "room_checks.h"
#include "seats.h"

static bool find_and_check(struct call *call, ProtobufCBinaryData text, ProtobufCBinaryData secret,
                           call_step *resume) {
    char name[TEXT_ROOM_SIZE];
    return call_read_room(call, text, name) && call_find_room(call, name, resume) &&
           call_may_enter(call, name, secret);
}

/* The maker of a timed room loses their seat to whoever comes while they are away. */
static bool may_resume(const struct room *room, int64_t account) {
    return room_seat_of(room, account) ||
           (room->host.account == account && terms_are_timed(&room->terms) &&
            room->phase == MEADOW__PHASE__PHASE_WAITING);
}

void handle_join(struct call *call) {
    const Meadow__Join *join = call->request->join;
    if (!find_and_check(call, join->room, join->secret, handle_join)) return;
    if (join->resume && !may_resume(call->room, call->session->account->person.account))
        call_refuse(call, "not_seated", "Your seat in %s is gone. Join again for a new one.",
                    call->room->name);
    else if (call_passes_blocks(call, false, handle_join))
        call_take_seat(call, false);
}

void handle_watch(struct call *call) {
    if (find_and_check(call, call->request->watch->room, call->request->watch->secret,
                       handle_watch))
        call_answer_entered(call, member_enter(call->core, call->session, call->room, NULL));
}

void handle_add_bot(struct call *call) {
    struct room *room = call->room;
    enum ai_level level;
    if (!call_read_level(call, call->request->add_bot->level, &level)) return;
    if (room_seat_of(room, house_bot(level, 1).account) &&
        (room_is_full(room) || room->terms.rules.open_seats)) {
        call_acknowledge(call);
    } else if (room_is_full(room) || room_fixture(room)) {
        call_refuse(call, "room_full", "There is no open seat for a bot.");
    } else if (room->terms.rules.open_seats && room->host.account != call->seat->person.account) {
        call_refuse(call, "not_host", "Only the room's host can bring a bot here.");
    } else {
        audience_tell_challenged(call->core, room, MEADOW__EVENT__KIND_WITHDRAWN);
        call->seat->busy = false;
        seats_remove_unready(call->core, room);
        seats_add_bots(call->core, room, level);
        if (room->phase == MEADOW__PHASE__PHASE_OVER) match_next(call->core, room, NULL);
        match_start_if_ready(call->core, room);
        room_changed(call->core, room);
        call_acknowledge(call);
    }
}
