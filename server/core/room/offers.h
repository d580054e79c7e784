/* What takes both players' word: a draw, and another game. */
#ifndef MEADOW_OFFERS_H
#define MEADOW_OFFERS_H

#include "room.h"

/* Each makes the offer, or accepts the other's, and publishes. */
void offer_draw(struct core *core, struct room *room, struct seat *seat);
void offer_again(struct core *core, struct room *room, struct seat *seat);
/* Goes on to the next game if everyone who must agree has. Follow with room_changed. */
void offers_start_agreed_game(struct core *core, struct room *room);

#endif
