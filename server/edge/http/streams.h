/* A room that is being watched: one guest and one mirror, however many watch, and a feed for each
 * form of the stream. It lasts as long as it has spectators. */
#ifndef MEADOW_HTTP_CHANNEL_H
#define MEADOW_HTTP_CHANNEL_H

#include "guest.h"
#include "port.h"

struct channel;

enum stream_form { STREAM_ONE_GAME, STREAM_EVERY_GAME, STREAM_EVENTS, STREAM_FORMS };

/* NULL unless the room has a channel and the secret, if the room has one, is right. */
struct channel *channel_find(struct http *http, const char *room, const char *secret);
/* Takes over a guest that has just entered a room. Call channel_join next. */
struct channel *channel_open(struct http *http, struct guest *guest,
                             const Meadow__Entered *entered);
/* Answers the visit with a stream. */
void channel_join(struct channel *channel, struct visit *visit, enum stream_form form);

/* Shows event streams, and the proxies on their way, that the link is alive. */
void channels_ping(struct http *http);
size_t channels_count(const struct http *http);
void channels_close(struct http *http);

#endif
