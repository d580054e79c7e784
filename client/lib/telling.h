/* Filling in the client's next event. Each returns whether it did. */
#ifndef MEADOW_LIB_TELLING_H
#define MEADOW_LIB_TELLING_H

#include "client.h"

bool tell_event(meadow_client *client, meadow_event event);
bool tell_room(meadow_client *client, enum meadow_event_type type, meadow_room *room);
bool tell_loss(meadow_client *client, meadow_room *room);
/* Only of one that is followed. */
bool tell_tournament(meadow_client *client, const Meadow__Tournament *tournament);
/* Also takes the client out of the room. */
bool tell_left(meadow_client *client, meadow_room *room, const char *code, const char *text);

#endif
