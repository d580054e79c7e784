/* Coming into a room that exists. */
#ifndef MEADOW_ENTERING_H
#define MEADOW_ENTERING_H

#include "room.h"

/* Whether the session may know that the room exists. */
bool room_is_visible_to(const struct room *room, const struct session *session,
                        ProtobufCBinaryData secret);
/* Seats the session's account, or gives it its seat back, and publishes. `eager` asks for a new
 * game if the last is over. Follow with member_show. NULL, with the reason, if it cannot sit. */
struct member *room_take_seat(struct core *core, struct room *room, struct session *session,
                              bool eager, struct game_error *error);

#endif
