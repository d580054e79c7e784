#include "offers.h"

#include "audience.h"
#include "match.h"

void offer_draw(struct core *core, struct room *room, struct seat *seat) {
    if (room->seats[1 - seat->player].offers_draw) {
        match_end(core, room, GAME_NO_PLAYER, "agreed");
    } else if (!seat->offers_draw) {
        seat->offers_draw = true;
        room_changed(core, room);
    }
}

void offer_again(struct core *core, struct room *room, struct seat *seat) {
    if (seat->wants_again) return;
    seat->wants_again = true;
    offers_start_agreed_game(core, room);
    room_changed(core, room);
}

void offers_start_agreed_game(struct core *core, struct room *room) {
    for (size_t i = 0; i < room->seat_count && !room->terms.rules.open_seats; i++)
        if (!room->seats[i].wants_again && room->seats[i].person.account > 0) return;
    match_next(core, room);
}
