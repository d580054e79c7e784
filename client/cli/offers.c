#include "offers.h"

#include <strings.h>

static enum offer offer_of(const meadow_room *room, int seat) {
    if (meadow_room_phase(room) == MEADOW_PHASE_OVER)
        return meadow_seat_wants_again(room, seat) ? OFFER_REMATCH : OFFER_NONE;
    return meadow_seat_offers_draw(room, seat) ? OFFER_DRAW : OFFER_NONE;
}

enum offer offers_named(const char *word) {
    if (strcasecmp(word, "draw") == 0) return OFFER_DRAW;
    return strcasecmp(word, "rematch") == 0 || strcasecmp(word, "again") == 0 ? OFFER_REMATCH
                                                                              : OFFER_NONE;
}

enum offer offers_find(const meadow_room *room, const char *which) {
    if (!room || meadow_room_my_seat(room) == MEADOW_NOBODY) return OFFER_NONE;
    for (int seat = 0; seat < meadow_room_seat_count(room); seat++) {
        enum offer offer = seat == meadow_room_my_seat(room) ? OFFER_NONE : offer_of(room, seat);
        if (offer && (!which || offers_named(which) == offer ||
                      strcasecmp(which, meadow_seat_name(room, seat)) == 0))
            return offer;
    }
    return OFFER_NONE;
}
