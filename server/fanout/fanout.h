/* Hands committed events to links. Players get theirs at once, in one envelope for each pass.
 * Spectators read from a log that the room shares, a slice of them in each pass, so a crowd does
 * not hold up the next move and gets several moves in one write when it falls behind. */
#ifndef MEADOW_AUDIENCE_H
#define MEADOW_AUDIENCE_H

#include "core.h"

/* A session's end. */
struct outlet {
    const struct link_kind *kind;
    void *link; /* NULL once nothing more may be sent. */
    struct reader *spectating;
    struct outlet *next_owed;
    uint32_t first_piece, last_piece; /* 1 + offsets in `audience.pieces`, or 0. */
    bool blocked, hanging_up;
    bool visitor; /* Gets each event at once: its link does its own gathering. */
};

/* One outlet's place in one room. */
struct reader {
    struct outlet *outlet;
    struct stream *stream;
    struct reader *prev, *next, *next_spectating;
    uint64_t position;
    bool spectator, subscribed;
    bool skipped; /* Gets nothing until it is subscribed again, with a new State. */
};

/* A room's end. Starts zeroed. */
struct stream {
    struct reader *players, *spectators;
    struct buffer log; /* What some spectator has not had. Empty between rounds. */
    uint64_t log_start, round_start;
    struct reader *next_in_round;
    struct stream *prev, *next;
    bool in_round;
};

/* Starts zeroed. */
struct audience {
    struct buffer pieces, envelope;
    struct outlet *first_owed, *last_owed;
    struct stream *rounds;
    uint64_t skipped;
};

/* `event` is an Envelope of one event. Envelopes concatenate. */
void audience_tell(struct audience *audience, struct outlet *outlet, struct bytes event);
void audience_publish(struct audience *audience, struct stream *stream, struct bytes event,
                      bool to_players);
/* The reader gets what is published from now on. */
void audience_subscribe(struct audience *audience, struct reader *reader);
void audience_unsubscribe(struct audience *audience, struct reader *reader);
/* Closes the link after what it is owed. */
void audience_hang_up(struct audience *audience, struct outlet *outlet);
/* Sends what was told, and what was published to players. Call before freeing an outlet. */
void audience_send_owed(struct audience *audience);
/* Serves one slice of spectators. Returns whether more are waiting. */
bool audience_serve_spectators(struct audience *audience);
void audience_free(struct audience *audience);

#endif
