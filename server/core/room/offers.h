/* What takes both players' word: a draw, and another game. */
#ifndef MEADOW_OFFERS_H
#define MEADOW_OFFERS_H

#include "room.h"

/* Each makes the offer, or accepts the other's, and publishes. */
void offer_draw(struct core *core, struct room *room, struct seat *seat);
void offer_again(struct core *core, struct room *room, struct seat *seat);
/* Turns down what the others have offered, and tells them. */
void offers_decline(struct core *core, struct room *room, const struct seat *decliner);

/* Follow these with room_changed. The last goes on to the next game if everyone has agreed. */
void offer_again_quietly(struct core *core, struct room *room, struct seat *seat);
void offers_start_agreed_game(struct core *core, struct room *room);

#endif
