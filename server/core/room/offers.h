/* What takes every player's word: a draw, and another game. */
#ifndef MEADOW_OFFERS_H
#define MEADOW_OFFERS_H

#include "room.h"

/* Each makes the offer, or accepts the others', and publishes. Another game fails as match_next
 * does, and is then asked for by no one. */
void offer_draw(struct core *core, struct room *room, struct seat *seat);
bool offer_again(struct core *core, struct room *room, struct seat *seat, struct game_error *error);
/* Turns down what the others have offered, and tells them. */
void offers_decline(struct core *core, struct room *room, const struct seat *decliner);

/* Follow these with room_changed. The last goes on to the next game if everyone has agreed. */
bool offer_again_quietly(struct core *core, struct room *room, struct seat *seat,
                         struct game_error *error);
bool offers_start_agreed_game(struct core *core, struct room *room, struct game_error *error);

#endif
