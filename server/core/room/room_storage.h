/* A room's stored form: a StoredRoom, then the journal entries that came after it. */
#ifndef MEADOW_ROOM_STORAGE_H
#define MEADOW_ROOM_STORAGE_H

#include "room.h"

struct bytes room_encode(const struct room *room, struct arena *scratch, struct arena *arena);
/* Fills an empty room. False if the row is damaged, or names a game that this server lacks. */
bool room_decode(struct room *room, const struct room_row *row, struct rulebook *rulebook,
                 struct arena *scratch);

#endif
