/* Gives the same bytes to a crowd. A feed keeps one short log, and each reader only its position in
 * it. Readers are served in rounds, a slice of them in each pass of the loop, so a crowd does not
 * hold up the next move, and gets several moves in one write when it falls behind. */
#ifndef MEADOW_FEED_H
#define MEADOW_FEED_H

#include "buffer.h"

struct feed_reader {
    struct feed_reader *prev, *next;
    uint64_t position; /* Positions count the bytes since the feed began. */
};

/* Starts zeroed, and holds no memory while it has no readers. */
struct feed {
    struct feed_reader *readers, *next_in_round;
    struct buffer log; /* What some reader has not had. Empty between rounds. */
    uint64_t log_start, round_start;
    struct feed *prev, *next;
    bool in_round, needs_another;
};

/* The feeds whose readers are being served. Starts zeroed. */
struct rounds {
    struct feed *feeds;
};

/* Gives a reader its turn, in which it calls feed_take if it can. It must not leave. */
typedef void feed_server(void *context, struct feed_reader *reader);

/* The reader gets what is appended from now on. */
void feed_join(struct feed *feed, struct feed_reader *reader);
void feed_leave(struct rounds *rounds, struct feed *feed, struct feed_reader *reader);
/* A full log is dropped first. */
void feed_append(struct rounds *rounds, struct feed *feed, struct bytes bytes);
bool feed_is_full(const struct feed *feed);
/* Moves the reader to the end, and gives what it passed, until the feed next changes. Returns false
 * if that has been dropped: the reader let a turn go by, or the log was full. */
bool feed_take(const struct feed *feed, struct feed_reader *reader, struct bytes *unread);
/* Gives every reader a turn after this, even if nothing is new. */
void feed_call_round(struct rounds *rounds, struct feed *feed);
/* Serves all of one feed's readers now. */
void feed_serve_all(struct rounds *rounds, struct feed *feed, feed_server *serve, void *context);
/* Gives up to `turns` turns. Returns whether more are due. */
bool rounds_serve(struct rounds *rounds, int turns, feed_server *serve, void *context);

#endif
