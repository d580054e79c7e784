/* How the core works beside others that share its store. It serves the rooms that the store lets it
 * load. A request for any other room, or for a lobby that is elsewhere, is forwarded, and is
 * handled there for a remote session: an ordinary one whose transport leads back to the client's
 * own node.
 *
 * A core that has no neighbours never finds anything elsewhere. */
#ifndef MEADOW_NEIGHBOURS_H
#define MEADOW_NEIGHBOURS_H

#include "core.h"

void core_set_neighbours(struct core *core, const struct neighbours *neighbours);
struct fanout *core_fanout(struct core *core);
/* The first, for NULL. NULL after the last. */
struct session *core_next_session(struct core *core, const struct session *session);

struct session_facts {
    const char *name; /* NULL for a guest. */
    const uint8_t *key;
    const struct peer *peer;
    enum session_kind kind;
    uint32_t spectators; /* How many it stands for. */
    bool waiting;        /* For the answer to a request. */
    bool wants_views;
};

struct session_facts core_describe(const struct session *session);
struct outlet *core_outlet(const struct session *session);
/* Where the neighbours may keep a pointer of their own for the session. It starts NULL. */
void **core_forwarding(const struct session *session);
void core_set_spectators(struct core *core, struct session *session, uint32_t spectators);
/* Says why, and closes the connection once that is sent. */
void core_dismiss(struct core *core, struct session *session, const char *code, const char *message,
                  bool come_back);
/* Reads again whom everyone here blocks. */
void core_reload_blocks(struct core *core);
/* Adds an operation to the batch that is gathering. `done` may call the core. */
struct op *core_ask_store(struct core *core, enum op_kind kind,
                          void (*done)(struct core *core, struct op *op, void *context),
                          void *context);
/* The batch that is gathering. */
struct batch *core_batch(struct core *core);

/* A remote session signs in with Hello like anyone, but cannot sign up. */
struct session *core_connect_remote(struct core *core, const struct transport *transport,
                                    void *connection, const struct peer *peer,
                                    const uint8_t key[BATCH_KEY_BYTES]);
/* The forwarded request has had its Reply. */
void core_forward_done(struct core *core, struct session *session);
/* Handles the forwarded request from the start, to find where it belongs now. */
void core_forward_again(struct core *core, struct session *session);
/* Seats the session in a room that has been handed over to this node. */
void core_take_handover(struct core *core, struct session *session,
                        const struct handover *handover);
/* Sends a remote session the State of a room again. */
void core_show_again(struct core *core, struct session *session, uint64_t room_id);
void core_set_rating(struct core *core, const char *name, struct bytes game, uint16_t rating);

/* What other nodes say of an account: it has begun a timed game, or said a line of chat. */
void core_note_busy(struct core *core, const char *name);
void core_note_chat(struct core *core, int64_t account);
/* Sends another node's `turn_elsewhere` to the account's clients here. */
void core_summon(struct core *core, const char *name, struct bytes event);
/* Whether the account has just one session here. */
bool core_is_alone(struct core *core, const char *name);
/* While the lobby says that it has just one, other nodes hear nothing of a room that it is in. NULL
 * is everyone. */
void core_note_alone(struct core *core, const char *name, bool alone);
/* While a 0.1.0 node is live, the core refuses what that node would damage. */
void core_note_first_release(struct core *core, bool live);
/* The session is about to end through no fault of its client: its clocks wait, as after a restart.
 */
void core_excuse(struct core *core, struct session *session);
/* Starts every absent player's time away afresh, because they may be unable to get here. */
void core_excuse_absences(struct core *core);
/* Loads the rooms and tournaments that must be running and that no one holds. */
void core_wake_rooms(struct core *core);
/* Tells a session, or with NULL everyone, that play has paused or resumed. Not held for a commit.
 */
void core_tell_pause(struct core *core, struct session *session, const char *why_paused);

#endif
