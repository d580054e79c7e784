/* Going out of a room, by choice or not, and the end of a room. These publish what they change. */
#ifndef MEADOW_LEAVING_H
#define MEADOW_LEAVING_H

#include "room.h"

/* Keeps the seat. A challenge or an offer that would start a clock lapses, as does a place among
 * several who seek a game. */
void member_exit(struct core *core, struct member *member);
/* Gives up the seat, resigning a game in play. The room may close. */
void seat_forfeit(struct core *core, struct room *room, struct seat *seat);
/* Puts someone out for good, at the host's word. */
void room_remove_person(struct core *core, struct room *room, int64_t account);
/* Deletes a room for good, telling its members why. */
void room_close(struct core *core, struct room *room, const char *code, const char *message);
/* Takes a room out of memory without saving it, and hangs up on its members. */
void room_drop(struct core *core, struct room *room);

#endif
