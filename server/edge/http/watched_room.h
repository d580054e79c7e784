/* A room that is being watched: one subscription and one mirror, however many watch, and a stream
 * of each form. It lasts as long as it has spectators. */
#ifndef MEADOW_HTTP_WATCHED_ROOM_H
#define MEADOW_HTTP_WATCHED_ROOM_H

#include "site.h"

enum stream_form { STREAM_ONE_GAME, STREAM_EVERY_GAME, STREAM_EVENTS, STREAM_FORMS };

/* NULL unless the room is being watched and the secret, if the room has one, is right. */
struct watched_room *watched_room_find(struct site *site, const char *name, const char *secret);
/* Takes over an inbox that has just entered a room. Call watched_room_join next. */
struct watched_room *watched_room_open(struct site *site, struct inbox *inbox,
                                       const Meadow__Entered *entered);
/* Answers with a stream. */
void watched_room_join(struct watched_room *room, struct exchange *exchange, enum stream_form form);

/* Shows event streams, and the proxies on their way, that the connection is alive. */
void watched_rooms_ping(struct site *site);
size_t watched_rooms_count(const struct site *site);
void watched_rooms_close(struct site *site);

#endif
