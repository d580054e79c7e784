/* Sends the same endless response to many sockets, through a feed. A spectator whose socket is full
 * holds the rest of a single write, skips what follows, and goes on from the latest snapshot. */
#ifndef MEADOW_HTTP_SPECTATORS_H
#define MEADOW_HTTP_SPECTATORS_H

#include "exchange.h"
#include "feed.h"

struct http_stream;

/* Starts zeroed but for `port`. */
struct spectators {
    struct http_port *port;
    struct http_stream *streams;
    struct rounds rounds;
    struct buffer out;
    size_t count;
    uint64_t skipped;
    uint32_t ban_changes; /* As the core last counted them. */
};

/* `left` is called from the loop after a spectator has gone, until the stream is ended. */
struct http_stream *http_stream_open(struct spectators *all, void (*left)(void *owner),
                                     void *owner);
/* Answers with a response of this type, which starts with `snapshot`. That may be empty. */
void http_stream_join(struct http_stream *stream, struct exchange *exchange, const char *type,
                      const char *snapshot);
size_t http_stream_size(const struct http_stream *stream);
/* A snapshot makes all that came before it needless. */
void http_stream_publish(struct http_stream *stream, const char *text, bool is_snapshot);
/* Gives the stream up. Its spectators get what they are owed, and then the end of the response, or
 * with `complete` false a broken connection, which tells a client that there was more to come. */
void http_stream_end(struct http_stream *stream, bool complete);

/* Serves a few, and breaks off any that have been banned. Returns whether any was due. */
bool spectators_serve(struct spectators *all);
/* Every stream must have been ended. Sends what can be sent at once, and closes every socket. */
void spectators_close(struct spectators *all);

#endif
