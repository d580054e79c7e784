/* What happens in a contest beside its moves, kept for its record. Noting one saves nothing at
 * once: it goes with the next checkpoint, which then comes as soon as it would after a move. */
#ifndef MEADOW_INCIDENTS_H
#define MEADOW_INCIDENTS_H

#include "room.h"

/* `kind` is as in Incident. `seat` is NULL for the server, and `detail` may be NULL. Does nothing
 * unless a contest is in play, nor for a player who is out of it. */
void incident_note(struct core *core, struct room *room, const struct seat *seat, const char *kind,
                   const char *detail);
bool room_has_incidents(const struct room *room);
/* For a server that is stopping. */
void incidents_save_all(struct core *core);

#endif
