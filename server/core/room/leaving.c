#include "leaving.h"

#include "audience.h"
#include "incidents.h"
#include "match.h"
#include "offers.h"
#include "seats.h"
#include "timeouts.h"

static bool has_other_seeker(const struct room *room) {
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member) return true;
    return false;
}

void member_exit(struct core *core, struct member *member) {
    struct room *room = member->room;
    struct seat *seat = member_seat(member);
    bool lapses = terms_are_timed(&room->terms) && !member->session->excused;
    member_expel(core, member, NULL, NULL, NULL);
    if (!seat || core->stopping || room->status != ROOM_READY) return;
    incident_note(core, room, seat, "disconnected", NULL);
    if (lapses && *room_challenged(room)) {
        room_close(core, room, "closed", "The challenger has gone.");
    } else if (room->seeking && has_other_seeker(room)) {
        seat_forfeit(core, room, seat);
    } else if (lapses && seat->wants_again) {
        seat->wants_again = false;
        room_changed(core, room);
    } else {
        room_publish(core, room);
        timeouts_apply(core, room);
    }
}

void seat_forfeit(struct core *core, struct room *room, struct seat *seat) {
    int64_t account = seat->person.account;
    if (room_is_contest_in_play(room) && !seat_forfeit_reason(room, seat))
        match_forfeit(core, room, seat, "resigned");
    seat = room_seat_of(room, account);
    if (room_is_contest_in_play(room)) {
        seat_hand_to_stand_in(core, room, seat);
        room_changed(core, room);
        return;
    }
    seat_remove(core, room, seat);
    seats_remove_lone_bots(core, room);
    if (!room->seat_count && !room->previous_game_id && !room_ply(room) && !room->reason) {
        room_close(core, room, "closed", "The last player left before the game began.");
        return;
    }
    if (!room->terms.rules.open_seats && room->seat_count && room->seats[0].wants_again)
        offers_start_agreed_game(core, room, NULL);
    room_changed(core, room);
    timeouts_apply(core, room);
}

void room_remove_person(struct core *core, struct room *room, int64_t account) {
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
        seat_forfeit(core, room, seat);
    else
        room_set_queued(core, room, ROOMS_UNSAVED, true);
}

void room_close(struct core *core, struct room *room, const char *code, const char *message) {
    while (room->members) member_expel(core, room->members, code, message, NULL);
    audience_tell_challenged(core, room, MEADOW__EVENT__KIND_WITHDRAWN);
    commit_ask(core, OP_DELETE_ROOM, NULL, NULL)->op->room.row =
        (struct room_row){.id = room->id, .epoch = room->epoch};
    rooms_forget(core, room);
}

void room_drop(struct core *core, struct room *room) {
    room->status = ROOM_GONE;
    while (room->members) {
        session_dismiss(core, room->members->session, "room_moved",
                        "The room must be loaded again. Reconnect to carry on.", true);
        member_expel(core, room->members, NULL, NULL, NULL);
    }
    rooms_forget(core, room);
}
