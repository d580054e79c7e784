/* Going out of rooms, by choice or at the host's word. */
#include "call.h"

#include <strings.h>

void handle_detach(struct call *call) {
    call_acknowledge(call);
    member_exit(call->core, call->member);
}

static bool is_contest_in_play(const struct room *room) {
    return room->phase == MEADOW__PHASE__PHASE_PLAYING && !room->terms.game->open_seats;
}

static void vacate(struct core *core, struct room *room, struct seat *seat) {
    seat_remove(core, room, seat);
    seats_remove_lone_bots(core, room);
    if (!room->seat_count && !room->previous_game_id && !room->state.ply && !room->reason) {
        rooms_close(core, room, "closed", "The last player left before the game began.");
        return;
    }
    if (!room->terms.game->open_seats && room->seat_count && room->seats[0].wants_again)
        match_next_if_agreed(core, room);
    room_changed(core, room);
    clocks_expire(core, room);
}

void seat_forfeit(struct core *core, struct room *room, struct seat *seat) {
    if (is_contest_in_play(room)) match_end(core, room, 1 - seat->player, "resigned");
    vacate(core, room, seat);
}

void handle_leave(struct call *call) {
    struct room *room = call->room;
    if (!call->seat) {
        handle_detach(call);
        return;
    }
    if (is_contest_in_play(room)) {
        /* Leaving one game must not resign a later one that the client has not seen. */
        if (!call_names_current_game(call, call->request->leave->game_id)) {
            call_refuse(call, "stale", "A new game has begun. Leave again to resign it.");
            return;
        }
        match_end(call->core, room, 1 - call->seat->player, "resigned");
    }
    call_acknowledge(call);
    vacate(call->core, room, call->seat);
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

static void remove_person(struct core *core, struct room *room, int64_t account) {
    static const char why[] = "The host removed you from the room.";
    struct buffer *removed = &room_extras(room)->removed;
    if (removed->size == ROOM_MAX_REMOVED * sizeof account) buffer_consume(removed, sizeof account);
    buffer_append(removed, &account, sizeof account);
    for (struct member *member = room->members, *next; member; member = next) {
        next = member->next;
        if (member->session->account && member->session->account->person.account == account)
            member_expel(core, member, "removed", why, NULL);
    }
    struct seat *seat = room_seat_of(room, account);
    if (seat)
        vacate(core, room, seat);
    else
        room_set_listed(core, room, ROOMS_UNSAVED, true);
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
    } else if (is_contest_in_play(room) && room_seat_of(room, target->account)) {
        call_refuse(call, "not_allowed", "A player cannot be removed until the game is over.");
    } else {
        call_acknowledge(call);
        remove_person(call->core, room, target->account);
    }
}

void handle_decline(struct call *call) {
    char name[TEXT_ROOM_SIZE];
    if (!call_read_room(call, call->request->decline->room, name) || !call_find_room(call, name))
        return;
    if (strcmp(room_challenged(call->room), call->session->account->person.name) != 0) {
        call_refuse_no_room(call, name);
        return;
    }
    call_acknowledge(call);
    rooms_close(call->core, call->room, "declined", "The challenge was declined.");
}
