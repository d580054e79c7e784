/* The server's state machine: accounts, rooms, clocks and pairing. It is single-threaded and
 * deterministic, does no I/O and reads no clock. Events come in through these functions and effects
 * leave through `core_host` and `transport`, whose callbacks must not call back into the core.
 *
 * Nothing is sent until the batch that it came with, and every earlier one, is committed. */
#ifndef MEADOW_CORE_H
#define MEADOW_CORE_H

#include "host.h"

/* `boot` must differ from that of every core that has used the store: ids are made from it. */
struct core *core_create(const struct core_settings *settings, struct core_host host, uint32_t boot,
                         uint64_t now_ms, int64_t unix_s);
/* Drops what is not committed, as a crash would. The store must be done with its batches. */
void core_destroy(struct core *core);

/* Call before each group of events. `now_ms` is monotonic. */
void core_set_time(struct core *core, uint64_t now_ms, int64_t unix_s);
/* Call after each group of events: acts on deadlines, starts a commit and sends what may be sent.
 * Returns when to call again, which is the present while spectators are still owed. */
uint64_t core_flush(struct core *core);

/* Check core_bans_address first. The transport is given encoded Envelopes. Call core_drained once
 * what it queued has gone, and core_disconnect once it has closed. */
struct session *core_connect(struct core *core, const struct transport *transport, void *connection,
                             const struct peer *peer);
/* Gives the key that the handshake proved. A session without one can only be a guest. */
void core_identify(struct session *session, const uint8_t key[BATCH_KEY_BYTES]);
/* Whether Hello has succeeded. */
bool core_is_greeted(const struct session *session);
/* Takes one encoded Request, or no bytes for a heartbeat. */
void core_receive(struct core *core, struct session *session, const uint8_t *request, size_t size);
void core_drained(struct core *core, struct session *session);
/* Ends the session. Its connection is not used again. */
void core_disconnect(struct core *core, struct session *session);

/* Hears committed events, on any node of a cluster, for those who only read. It must not call the
 * core. Returning false ends the subscription, as does a NULL event, which means that the core has.
 */
typedef bool core_listener(void *context, const Meadow__Event *event);

/* Follows a room: a Reply comes first, then the State and all that spectators get. */
struct subscription *core_subscribe(struct core *core, const char *room, const char *secret,
                                    core_listener *listener, void *context);
/* Asks what a guest may ask, such as a list. The listener gets the Reply. */
struct subscription *core_look_up(struct core *core, const Meadow__Request *request,
                                  core_listener *listener, void *context);
/* How many spectators the subscription stands for. It starts at 1. */
void core_count_spectators(struct subscription *subscription, uint32_t spectators);
/* Only for one that has not ended. */
void core_unsubscribe(struct subscription *subscription);

void core_committed(struct core *core);
/* The part of answering a look-up that any thread can do, with a rulebook that the core does not
 * share. That needs no files. */
void core_decode_answer(struct batch *batch, struct rulebook *rulebook);
void core_looked_up(struct core *core);
void core_thought(struct core *core, const struct thought *thought, const char *move);

/* Bytes that wait for a commit. Stop reading requests while core_backlogged. */
size_t core_backlog_bytes(const struct core *core);
bool core_backlogged(const struct core *core);
/* Whether a commit has taken so long that players were told of a pause. */
bool core_paused(const struct core *core);

/* Stops play and says goodbye to every session, after what is pending has been committed. */
void core_stop(struct core *core);
/* Whether nothing is waiting to be committed, read or sent. */
bool core_settled(const struct core *core);

/* Runs an operator's command: stores its durable part, calls core_apply, and answers once all that
 * is committed. A refusal, `status` and `who` are answered before this returns. */
void core_admin(struct core *core, const Meadow__AdminCommand *asked, struct admin_caller caller);

/* What a stored command does to the sessions and rooms in this core. Takes AdminReply.effect, which
 * may be another core's. Applying it again does no harm. */
struct core_effect core_apply(struct core *core, const Meadow__AdminCommand *command);
bool core_bans_address(const struct core *core, const uint8_t address[16]);
/* Whether a stored room decodes, and its moves keep to the rules. */
bool core_can_load_room(struct rulebook *rulebook, const struct room_row *row,
                        struct arena *scratch);
bool core_can_load_tournament(const struct op_tournament *stored);

/* Frees the buffers that a busy time has left large. Call only while settled. */
void core_shrink(struct core *core);

/* Counts a refusal made outside the core. `code` is static. */
void core_count_refusal(struct core *core, const char *code);
const struct core_stats *core_stats(struct core *core);

#endif
