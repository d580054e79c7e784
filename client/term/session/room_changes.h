/* Turns each new state of the session's room into what is worth telling: the board only when it
 * changed, and who came, went or offered something. */
#ifndef MEADOW_ROOM_CHANGES_H
#define MEADOW_ROOM_CHANGES_H

#include "text.h"

#include <jansson.h>
#include <stdint.h>

enum { TOLD_MAX_SEATS = 8 };

struct session;

/* What was last told. Starts zeroed. */
struct room_told {
    json_t *state; /* Only the fields whose change is worth a new board. */
    struct seat_told {
        char name[TEXT_NAME_SIZE];
        bool connected, offers_draw, wants_again;
        int rating_change;
    } seats[TOLD_MAX_SEATS];
    int seat_count;
    uint32_t spectators;
    int64_t seasons;
    bool seeking, bots_are_random;
    int64_t offer_bot_at_ms; /* 0 for never. */
};

void room_changes_report(struct session *session, bool entered);
/* What a Lua game has just said. Call once for each state. */
void room_changes_report_log(struct session *session);

#endif
