/* Going out of rooms, by choice or at the host's word. */
#include "handlers.h"
#include "leaving.h"
#include "match.h"
#include "room_checks.h"

#include <strings.h>

void handle_detach(struct call *call) {
    call_acknowledge(call);
    member_exit(call->core, call->member);
}

void handle_leave(struct call *call) {
    struct room *room = call->room;
    if (!call->seat) {
        handle_detach(call);
        return;
    }
    if (room_is_contest_in_play(room)) {
        /* Leaving one game must not resign a later one that the client has not seen. */
        if (!call_names_current_game(call, call->request->leave->game_id)) {
            call_refuse(call, "stale", "A new game has begun. Leave again to resign it.");
            return;
        }
        if (room_can_be_aborted(room) && terms_are_timed(&room->terms) &&
            !seat_forfeit_reason(room, call->seat))
            match_abort_by(call->core, room, call->seat);
        else if (!seat_forfeit_reason(room, call->seat))
            match_forfeit(call->core, room, call->seat, "resigned");
    }
    call_acknowledge(call);
    seat_forfeit(call->core, room, member_seat(call->member));
}

static const struct person *find_by_name(const struct room *room, const char *name) {
    for (size_t i = 0; i < room->seat_count; i++)
        if (strcasecmp(room->seats[i].person.name, name) == 0) return &room->seats[i].person;
    for (const struct member *member = room->members; member; member = member->next) {
        const struct account *account = member->session->account;
        if (account && strcasecmp(account->person.name, name) == 0) return &account->person;
    }
    return NULL;
}

void handle_remove(struct call *call) {
    struct room *room = call->room;
    const struct account *caller = call->session->account;
    char name[TEXT_NAME_SIZE];
    if (!call_read_name(call, call->request->remove->name, name)) return;
    const struct person *target = find_by_name(room, name);
    if (!caller || caller->person.account != room->host.account) {
        call_refuse(call, "not_host", "Only the room's host can remove someone.");
    } else if (!target) {
        call_refuse(call, "no_such_player", "No one called %s is in this room.", name);
    } else if (target->account == room->host.account) {
        call_refuse(call, "not_allowed", "To go yourself, leave.");
    } else if (room_is_contest_in_play(room) && room_seat_of(room, target->account)) {
        call_refuse(call, "not_allowed", "A player cannot be removed until the game is over.");
    } else {
        call_acknowledge(call);
        room_remove_person(call->core, room, target->account);
    }
}

void handle_decline(struct call *call) {
    char name[TEXT_ROOM_SIZE];
    if (!call_read_room(call, call->request->decline->room, name) ||
        !call_find_room(call, name, handle_decline))
        return;
    if (strcmp(room_challenged(call->room), call->session->account->person.name) != 0) {
        call_refuse_no_room(call, name);
        return;
    }
    call_acknowledge(call);
    room_close(call->core, call->room, "declined", "The challenge was declined.");
}
