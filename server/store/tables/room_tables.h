/* Rooms and their seats. A write takes effect only for the room's owner, at its current epoch. */
#ifndef MEADOW_ROOM_TABLES_H
#define MEADOW_ROOM_TABLES_H

#include "work.h"

#define OWN_ROW_COLUMNS "id, epoch, key, record, tail, active_s"
#define ROW_COLUMNS OWN_ROW_COLUMNS ", (SELECT source FROM scripts WHERE hash = rooms.script)"
enum { ROW_COLUMN_COUNT = 7 };
#define BARE_ROW_COLUMNS "id, epoch, key, '', '', active_s, ''"
/* These read the open statement, which selects one of those. */
struct room_row table_read_room(struct work *work);
void table_read_rooms(struct work *work, struct op_listing *listing);

void table_save_room(struct work *work, struct op *op);
void table_delete_room(struct work *work, struct op *op);
void table_awake_rooms(struct work *work, struct op *op);
void table_expired_rooms(struct work *work, struct op *op);
void table_public_rooms(struct work *work, struct op *op);
void table_seated_rooms(struct work *work, struct op *op);

bool table_is_over_quota(struct work *work, const struct op_room *room);
/* False if another node has just taken the name. */
bool table_insert_room(struct work *work, struct op_room *room);
/* Deletes a room whatever its epoch, unless another node holds it. */
void table_discard_room(struct work *work, uint64_t id);

#endif
