/* Tells those in a room what has changed, once it is committed. */
#ifndef MEADOW_AUDIENCE_H
#define MEADOW_AUDIENCE_H

#include "rooms.h"

/* Sends everyone the State. */
void room_publish(struct core *core, struct room *room);
/* The same, and saves the room in this batch. */
void room_changed(struct core *core, struct room *room);
void room_publish_move(struct core *core, struct room *room);
/* Sends the State, and what is published after it. */
void member_show(struct core *core, struct member *member);
void audience_count(struct core *core, struct room *room, int64_t more_spectators);
/* Tells the players a count that has changed, if that is due. */
void audience_tell_count(struct core *core, struct room *room);
/* Sends the Challenge, or its withdrawal, to every device of whomever a seat is kept for, unless
 * they block the challenger. */
void audience_tell_challenged(struct core *core, struct room *room, Meadow__Event__KindCase kind);

#endif
