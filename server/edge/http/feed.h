/* Sends the same stream of text to many spectators, a slice of them in each pass of the loop.
 *
 * A feed keeps one short log, and each spectator only its position in it. One whose socket is full
 * holds the rest of a single write, skips what follows, and goes on from the latest snapshot. */
#ifndef MEADOW_HTTP_FEED_H
#define MEADOW_HTTP_FEED_H

#include "port.h"

struct feed;

/* Starts zeroed but for `loop`. */
struct feeds {
    uv_loop_t *loop;
    struct feed *all, *in_round;
    struct spectator *blocked; /* Oldest first. */
    size_t spectators, backlog_bytes;
    uint64_t skipped, stalled_closed;
};

/* `left` is called from the loop after a spectator has gone, until the feed is ended. */
struct feed *feed_open(struct feeds *feeds, void (*left)(void *owner), void *owner);
/* Starts a response of this type, with `snapshot`, which may be empty. */
void feed_join(struct feed *feed, const struct taken_socket *taken, const char *type,
               const char *snapshot);
size_t feed_size(const struct feed *feed);
/* A snapshot makes all that came before it needless. */
void feed_publish(struct feed *feed, const char *text, bool is_snapshot);
/* Gives the feed up. Its spectators get what they are owed, and then the end of the response, or
 * with `complete` false a broken connection, which tells a client that there was more to come. */
void feed_end(struct feed *feed, bool complete);

/* Serves one slice. Returns whether it did anything. */
bool feeds_serve(struct feeds *feeds);
/* Closes those that have been blocked for longer. */
void feeds_close_stalled(struct feeds *feeds, uint64_t limit_ms);
/* Every feed must have been ended. Sends what can be sent at once, and closes every spectator. */
void feeds_close(struct feeds *feeds);

#endif
