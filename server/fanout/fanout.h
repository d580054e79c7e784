/* Hands committed events to connections. Players get theirs at once, in one envelope for each pass.
 * Spectators get theirs from their room's feed. */
#ifndef MEADOW_FANOUT_H
#define MEADOW_FANOUT_H

#include "feed.h"

enum { FANOUT_MAX_WRITE_BYTES = 65000 };

/* How bytes leave. Neither function may call back into whoever is sending. */
struct transport {
    /* Takes whole events. Returns false if some had to be queued, which blocks the outlet. */
    bool (*send)(void *connection, const uint8_t *events, size_t size);
    /* Asks for the connection to close. */
    void (*close)(void *connection);
};

/* A session's end. */
struct outlet {
    const struct transport *transport;
    void *connection; /* NULL once nothing more may be sent. */
    struct reader *spectating;
    struct outlet *next_owed;
    uint32_t first_piece, last_piece; /* 1 + offsets in `fanout.pieces`, or 0. */
    bool blocked, hanging_up;
    bool unbuffered; /* Gets each event at once: its connection does its own gathering. */
};

/* One outlet's place in one room. */
struct reader {
    struct feed_reader in_feed; /* First, so that it leads here. A player uses only its links. */
    struct outlet *outlet;
    struct stream *stream;
    struct reader *next_spectating;
    bool spectator, subscribed;
    bool skipped; /* Gets nothing until it is subscribed again, with a new State. */
};

/* A room's end. Starts zeroed. */
struct stream {
    struct feed_reader *players;
    struct feed spectators;
};

/* Starts zeroed. */
struct fanout {
    struct buffer pieces, envelope;
    struct outlet *first_owed, *last_owed;
    struct rounds rounds;
    uint64_t skipped;
};

/* `event` is an Envelope of one event. Envelopes concatenate. */
void fanout_tell(struct fanout *fanout, struct outlet *outlet, struct bytes event);
void fanout_publish(struct fanout *fanout, struct stream *stream, struct bytes event,
                    bool to_players);
/* The reader gets what is published from now on. */
void fanout_subscribe(struct fanout *fanout, struct reader *reader);
void fanout_unsubscribe(struct fanout *fanout, struct reader *reader);
/* Closes the connection after what it is owed by now. */
void fanout_hang_up(struct fanout *fanout, struct outlet *outlet);
/* Sends what was told, and what was published to players. Call before freeing an outlet. */
void fanout_send_owed(struct fanout *fanout);
/* Serves one slice of spectators. Returns whether more are waiting. */
bool fanout_serve_spectators(struct fanout *fanout);
void fanout_free(struct fanout *fanout);

#endif
