/* A challenge is a room whose other seat is kept for one player. */
#ifndef MEADOW_CHALLENGES_H
#define MEADOW_CHALLENGES_H

#include "room.h"

/* NULL, with the reason, for someone whom the session's account cannot challenge. */
struct account *challenge_find_opponent(struct core *core, const struct session *from,
                                        const char *name, struct game_error *error);
bool challenge_take_allowance(struct core *core, const struct session *from);
/* Tells the room's challenged player, on all their devices. */
void challenge_send(struct core *core, const struct session *from, struct room *room);

#endif
