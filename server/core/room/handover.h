/* A game that the lobby has paired moves to the node of one of its players, before its first move.
 * The lobby stores it as that node's, and each player's own node sends their session there. It is
 * loaded once they have all come, so their clients are told nothing, and carry on from the State
 * that they have. Whoever cannot follow is asked to reconnect. */
#ifndef MEADOW_HANDOVER_H
#define MEADOW_HANDOVER_H

#include "rooms.h"

/* At the lobby, for a room that has just left the queue. It may stay. */
void handover_begin(struct core *core, struct room *room);

/* At the new node. The session's requests wait until it has its seat. */
void handover_expect(struct core *core, struct session *session, const struct handover *handover);
/* Call on ROOM_ARRIVED. */
void handover_finish(struct core *core, struct room *room);
void handover_forget(struct session *session);

#endif
