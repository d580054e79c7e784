/* The rooms that this node's clients are in elsewhere. One that is watched from here gets a stream
 * of its own, fed by its owner's broadcasts, so local spectators are served and skipped just as
 * they would be by the room itself. */
#ifndef MEADOW_REMOTE_ROOMS_H
#define MEADOW_REMOTE_ROOMS_H

#include "nodes.h"

/* One client's part in one room. */
struct remote_room {
    struct remote_room *next;
    uint64_t room_id;
    char name[TEXT_ROOM_SIZE];
    struct relay *relay; /* NULL for a player. */
    struct reader reader;
};

void remote_room_enter(struct node *node, struct remote_room **rooms, struct session *session,
                       const Meadow__Item *follow);
struct remote_room **remote_room_find(struct remote_room **rooms, uint64_t room_id, bool spectator);
/* Unlinks and frees `*slot`. */
void remote_room_exit(struct node *node, struct remote_room **slot);
void remote_rooms_broadcast(struct node *node, uint64_t room_id, struct bytes event);

#endif
