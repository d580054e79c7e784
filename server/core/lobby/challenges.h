/* A challenge is a room whose other seat is kept for one player. An untimed one is sent to them
 * again each time that they sign in. */
#ifndef MEADOW_CHALLENGES_H
#define MEADOW_CHALLENGES_H

#include "call.h"
#include "loading.h"

/* Fills in the opponent from their name. False if it has refused, or will run `retry` once the
 * store has answered. */
bool challenge_find_opponent(struct call *call, struct new_room *room, call_step *retry);
bool challenge_take_allowance(struct core *core, const struct session *from);
/* Tells the room's challenged player, on all their devices. */
void challenge_send(struct core *core, const struct session *from, struct room *room);

#endif
