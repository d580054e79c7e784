#include "seats.h"

#include "audience.h"
#include "clocks.h"
#include "incidents.h"

#include <assert.h>
#include <utlist.h>

struct seat *seat_person(struct core *core, struct room *room, struct person person) {
    assert(!room_is_full(room));
    struct seat *seat = &room->seats[room->seat_count++];
    *seat = (struct seat){.person = person,
                          .away_since_ms = core->play_ms,
                          .player = room_player_of(room, person.account)};
    room->seats_changed = true;
    return seat;
}

struct seat *seat_add(struct core *core, struct room *room, const struct account *account) {
    struct seat *seat = seat_person(core, room, account->person);
    if (room->terms.rated) seat->rating = account_rating(account, &room->terms.rules);
    return seat;
}

void seats_add_bots(struct core *core, struct room *room, enum ai_level level) {
    room->terms.rated = false;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].rating = 0;
    while (!room_is_full(room)) {
        seat_person(core, room, room_new_bot(room, level));
        if (room->terms.rules.open_seats) return;
    }
}

void seat_hand_to_stand_in(struct core *core, struct room *room, struct seat *seat) {
    if (seat->member) member_expel(core, seat->member, NULL, NULL, NULL);
    *seat = (struct seat){.person = room_new_bot(room, AI_EASY), .player = seat->player};
    room->seats_changed = true;
}

void seat_remove(struct core *core, struct room *room, struct seat *seat) {
    if (seat->member) member_expel(core, seat->member, NULL, NULL, NULL);
    size_t index = (size_t)(seat - room->seats);
    memmove(seat, seat + 1, (--room->seat_count - index) * sizeof *seat);
    if (index == room->turn && !position_is_ticking(&room->position))
        room->turn_started_ms = core->play_ms;
    if (index < room->turn) room->turn--;
    if (room->turn >= room->seat_count) room->turn = 0;
    room->seats_changed = true;
}

void seats_remove_lone_bots(struct core *core, struct room *room) {
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].person.account > 0) return;
    while (room->seat_count) seat_remove(core, room, room->seats);
}

void seats_remove_unready(struct core *core, struct room *room) {
    for (size_t i = room->seat_count; i-- > 0;) {
        struct seat *seat = &room->seats[i];
        if (seat_is_ready(room, seat) && (!room->search || seat->member)) continue;
        if (seat->member) member_expel(core, seat->member, "lapsed", SEAT_LAPSED, NULL);
        seat_remove(core, room, seat);
    }
    seats_remove_lone_bots(core, room);
}

struct member *member_enter(struct core *core, struct session *session, struct room *room,
                            struct seat *seat) {
    struct member *member = session_member(session, room);
    if (member && (!seat || seat->member == member)) return member;
    if (member) member_expel(core, member, NULL, NULL, NULL);
    bool takes_over = seat && seat->member;
    if (takes_over) {
        clocks_note_takeover(core, room, seat);
        member_expel(core, seat->member, "seat_taken",
                     "You joined this room from somewhere else, and your seat went there.", NULL);
    }

    member = allocate(sizeof *member);
    member->session = session;
    member->room = room;
    member->reader = (struct reader){
        .outlet = &session->outlet, .stream = &room->stream, .spectator = seat == NULL};
    LL_PREPEND2(session->members, member, next_of_session);
    session->member_count++;
    DL_APPEND(room->members, member);
    room->viewers += session->wants_views;
    if (seat) {
        seat->member = member;
        if (takes_over || room_ply(room) || room_has_incidents(room))
            incident_note(core, room, seat, "connected", NULL);
        if (!takes_over) clocks_note_presence(core, room, seat);
    } else {
        audience_count(core, room, session->spectators);
    }
    return member;
}

static void tell_left(struct core *core, struct member *member, const char *code,
                      const char *message, const char *moved_to) {
    Meadow__Error reason = MEADOW__ERROR__INIT;
    reason.code = (char *)code;
    reason.message = (char *)message;
    Meadow__Left left = MEADOW__LEFT__INIT;
    left.room = member->room->name;
    left.reason = &reason;
    if (moved_to) left.moved_to = (char *)moved_to;
    session_tell(core, member->session, member->room, MEADOW__EVENT__KIND_LEFT, &left);
}

void member_expel(struct core *core, struct member *member, const char *code, const char *message,
                  const char *moved_to) {
    struct room *room = member->room;
    struct session *session = member->session;
    if (code) tell_left(core, member, code, message, moved_to);
    LL_DELETE2(session->members, member, next_of_session);
    session->member_count--;
    DL_DELETE(room->members, member);
    room->viewers -= session->wants_views;
    room->idle_since_ms = core->play_ms;
    struct seat *seat = member_seat(member);
    if (seat) {
        seat->member = NULL;
        seat->away_since_ms = core->play_ms;
        seat->departure = room_next_departure(room);
    } else {
        audience_count(core, room, -(int64_t)session->spectators);
    }
    outbox_add(core, OUTBOX_FREE_MEMBER, NULL, member, 0);
}
