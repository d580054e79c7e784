/* A session is one connection's conversation with the core. Its requests are answered in order:
 * while one waits, those behind it are parked. */
#ifndef MEADOW_SESSION_H
#define MEADOW_SESSION_H

#include "deadlines.h"
#include "fair_queue.h"
#include "outbox.h"

enum { SESSION_BURST_US = 5 * 1000 * 1000 };

struct call;
typedef void call_step(struct call *call);

struct session {
    struct outlet outlet;
    struct member *members;
    struct follower *followers;
    struct account *account; /* NULL for a guest. */
    uint64_t requests;       /* An allowance. */
    uint64_t owner;          /* Whose share it uses. */
    enum session_kind kind;
    uint32_t refused_in_a_row, member_count, spectators;
    bool identified, greeted, closed, wants_views;
    bool welcomed; /* Its Welcome has left the outbox. */
    bool excused;  /* It is ending through no fault of its client. */
    bool waiting;  /* The request that waits is first in `parked`, and goes on at `resume`. */
    uint16_t parked_count;
    uint32_t forward_to;
    uint32_t handed_to;     /* Where one of its rooms has gone, unknown to the neighbours. Or 0. */
    struct room *bound_for; /* The room, handed over to this node, in which it is to be seated. */
    call_step *resume;
    struct buffer parked;
    /* It may wait for a room, for its share to refill, or for the reader. */
    struct room *awaited;
    struct deadline paced;
    struct fair_turn *turn;
    void *forwarding; /* For the neighbours' use. */
    struct session *prev, *next, *next_of_account, *prev_waiter, *next_waiter;
    struct peer peer;
    uint8_t key[BATCH_KEY_BYTES];
};

struct sessions {
    struct session *all;
    struct buffer newly_closed; /* Of pointers. */
    struct buffer paced;        /* Deadlines, in real time. */
};

struct session *session_open(struct core *core, enum session_kind kind,
                             const struct transport *transport, void *connection,
                             const struct peer *peer);
/* It is told nothing more. The layers above hear of it from sessions_next_closed. */
void session_close(struct core *core, struct session *session);
/* Says why and closes, and hangs up once that is sent. */
void session_dismiss(struct core *core, struct session *session, const char *code,
                     const char *message, bool come_back);
/* One that has closed, and has yet to leave its rooms and its account. NULL if there is none. */
struct session *sessions_next_closed(struct core *core);
void session_free(struct core *core, struct session *session);

/* `room` is the one that the message depends on, or NULL. */
void session_tell(struct core *core, struct session *session, struct room *room,
                  Meadow__Event__KindCase kind, const void *message);
/* Goes round the outbox, as it depends on nothing stored. NULL is everyone, and play resuming. */
void session_tell_pause(struct core *core, struct session *only, const char *why_paused);
void session_note(struct core *core, struct session *session, enum session_news news);

/* Counts 1/`share` of a request against the limit. Dismisses a session that keeps ignoring it. */
bool session_take_allowance(struct core *core, struct session *session, unsigned share);
/* Dismisses a session that has too many parked. */
void session_park(struct core *core, struct session *session, struct bytes request);
struct bytes session_first_parked(const struct session *session);
void session_drop_first_parked(struct session *session);

#endif
