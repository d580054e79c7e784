#include "offers.h"

#include "audience.h"
#include "incidents.h"
#include "match.h"

#include <stdio.h>

static void tell_declined(struct core *core, struct room *room, const struct seat *offerer,
                          const struct seat *decliner) {
    char message[GAME_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s declined %s.", decliner->person.name,
             room->phase == MEADOW__PHASE__PHASE_OVER ? "another game" : "the draw");
    Meadow__Notice notice = MEADOW__NOTICE__INIT;
    notice.code = "offer_declined";
    notice.message = message;
    if (offerer->member)
        session_tell(core, offerer->member->session, room, MEADOW__EVENT__KIND_NOTICE, &notice);
}

void offer_draw(struct core *core, struct room *room, struct seat *seat) {
    bool agreed = true;
    for (const struct seat *other = room->seats; other < room->seats + room->seat_count; other++) {
        if (other == seat || seat_forfeit_reason(room, other)) continue;
        agreed &= other->offers_draw;
        if (other->person.account > 0) continue;
        incident_note(core, room, seat, "offered_draw", NULL);
        incident_note(core, room, other, "declined_draw", NULL);
        tell_declined(core, room, seat, other);
        return;
    }
    if (agreed) {
        incident_note(core, room, seat, "accepted_draw", NULL);
        match_agree_draw(core, room);
    } else if (!seat->offers_draw) {
        seat->offers_draw = true;
        incident_note(core, room, seat, "offered_draw", NULL);
        room_changed(core, room);
    }
}

bool offer_again(struct core *core, struct room *room, struct seat *seat,
                 struct game_error *error) {
    if (seat->wants_again) return true;
    bool offered = offer_again_quietly(core, room, seat, error);
    room_changed(core, room);
    return offered;
}

bool offer_again_quietly(struct core *core, struct room *room, struct seat *seat,
                         struct game_error *error) {
    if (room_fixture(room)) return match_next(core, room, error); /* Which refuses. */
    seat->wants_again = true;
    seat->busy = false;
    return offers_start_agreed_game(core, room, error);
}

void offers_decline(struct core *core, struct room *room, const struct seat *decliner) {
    bool declined = false;
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        if (seat == decliner || !(seat->offers_draw || seat->wants_again)) continue;
        seat->offers_draw = seat->wants_again = false;
        tell_declined(core, room, seat, decliner);
        declined = true;
    }
    if (!declined) return;
    incident_note(core, room, decliner, "declined_draw", NULL);
    room_changed(core, room);
}

/* An offer that was stored outlives a restart, and its maker may not have come back. */
bool offers_start_agreed_game(struct core *core, struct room *room, struct game_error *error) {
    bool agreed = true;
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        if (!seat_is_ready(room, seat)) seat->wants_again = false;
        agreed &= seat->wants_again || seat->person.account < 0;
    }
    if (!(agreed || room->terms.rules.open_seats) || match_next(core, room, error)) return true;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].wants_again = false;
    return false;
}
