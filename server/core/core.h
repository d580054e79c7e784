/* The server's state machine: accounts, rooms, clocks and pairing. It is single-threaded and
 * deterministic, does no I/O and reads no clock. Events come in through these functions and effects
 * leave through `core_host` and `link_kind`, whose callbacks must not call back into the core.
 *
 * Nothing is sent until the batch that it came with, and every earlier one, is committed. */
#ifndef MEADOW_CORE_H
#define MEADOW_CORE_H

#include "ai.h"
#include "batch.h"

struct core;
struct session;

enum { CORE_PROTOCOL_VERSION = 1, CORE_MAX_ENVELOPE_BYTES = 65000, CORE_MAX_REFUSAL_CODES = 64 };
#define CORE_NEVER UINT64_MAX

#define CORE_ADDRESS_BANNED "Your address is banned from this server."

enum core_signup { CORE_SIGNUP_OPEN, CORE_SIGNUP_CODE };

/* Read on each use, so the owner may change them between calls. */
struct core_settings {
    const char *advertise;
    uint32_t signup; /* enum core_signup */
    uint32_t connections_per_address, new_accounts_per_hour;
    uint32_t rooms_per_account, rooms_per_connection, rooms_in_memory;
    uint32_t requests_per_second, chats_per_minute;
    uint32_t commit_backlog_bytes, bots_thinking;
    uint32_t lag_allowance_ms, away_ms, garden_idle_ms;
    uint32_t room_idle_ms, unplayed_expiry_s, finished_expiry_s;
};

/* A position for one of the server's bots to think about. */
struct thought {
    char room[TEXT_ROOM_SIZE];
    uint64_t game_id, seed;
    const struct game *game;
    struct game_state state;
    int player;
    enum ai_level level;
    uint32_t budget_ms;
};

struct core_host {
    void *context;
    /* Runs the batch in one durable transaction, then calls core_committed. One at a time. */
    void (*commit)(void *context, struct batch *batch);
    /* Copies the thought, chooses a move, then calls core_thought. */
    void (*think)(void *context, const struct thought *thought);
    /* Unpredictable bytes, for secrets. */
    void (*random)(void *context, void *bytes, size_t size);
};

/* How a session's messages leave. */
struct link_kind {
    /* Takes one encoded Envelope. Returns false if some of it had to be queued, and then calls
     * core_drained once the queue is empty. */
    bool (*send)(void *link, const uint8_t *envelope, size_t size);
    /* Asks for the link to close. It calls core_disconnect when it has. */
    void (*close)(void *link);
};

struct peer {
    uint8_t address[16]; /* IPv6, or IPv4 mapped into it. */
    bool trusted;        /* Exempt from rate, per-address and sign-up limits. */
};

struct core_stats {
    size_t sessions, accounts, rooms, seekers, bots_thinking, bots_waiting;
    uint64_t moves, games_finished, spectators_skipped;
    struct {
        const char *code;
        uint64_t count;
    } refusals[CORE_MAX_REFUSAL_CODES]; /* Up to the first without a code. */
};

/* `boot` must differ from that of every core that has used the store: ids are made from it. */
struct core *core_create(const struct core_settings *settings, struct core_host host, uint32_t boot,
                         uint64_t now_ms, int64_t unix_s);
/* Drops what is not committed, as a crash would. The store must be done with its batch. */
void core_destroy(struct core *core);

/* Call before each group of events. `now_ms` is monotonic. */
void core_set_time(struct core *core, uint64_t now_ms, int64_t unix_s);
/* Call after each group of events: acts on deadlines, starts a commit and sends what may be sent.
 * Returns when to call again, which is the present while spectators are still owed. */
uint64_t core_flush(struct core *core);

/* Returns NULL if the peer is refused, and fills `refusal` with static text. */
struct session *core_connect(struct core *core, const struct link_kind *kind, void *link,
                             const struct peer *peer, Meadow__Error *refusal);
/* Gives the key that the handshake proved. A session without one can only be a guest. */
void core_identify(struct session *session, const uint8_t key[BATCH_KEY_BYTES]);
/* Whether Hello has succeeded. */
bool core_is_greeted(const struct session *session);
/* Takes one encoded Request, or no bytes for a heartbeat. */
void core_receive(struct core *core, struct session *session, const uint8_t *request, size_t size);
void core_drained(struct core *core, struct session *session);
/* Makes a session count as `crowd` spectators, where it relays to many. */
void core_set_crowd(struct core *core, struct session *session, uint32_t crowd);
/* Ends the session. Its link is not used again. */
void core_disconnect(struct core *core, struct session *session);

void core_committed(struct core *core);
void core_thought(struct core *core, const struct thought *thought, game_move move);

/* Bytes that wait for a commit. Stop reading requests while core_backlogged. */
size_t core_backlog_bytes(const struct core *core);
bool core_backlogged(const struct core *core);
/* Whether a commit has taken so long that players were told of a pause. */
bool core_paused(const struct core *core);

/* Stops play and says goodbye to every session, after what is pending has been committed. */
void core_stop(struct core *core);
/* Whether nothing is waiting to be committed or sent. */
bool core_settled(const struct core *core);

/* Runs an operator's command: stores its durable part, calls core_apply, and answers once all that
 * is committed. A refusal, `status` and `who` are answered before this returns. */
void core_admin(struct core *core, const Meadow__AdminCommand *asked, struct admin_caller caller);

struct core_effect {
    size_t sessions, rooms; /* How many were ended, and changed. */
};

/* What a stored command does to the sessions and rooms in this core. Takes AdminReply.effect, which
 * may be another core's. Applying it again does no harm. */
struct core_effect core_apply(struct core *core, const Meadow__AdminCommand *command);
bool core_bans_address(const struct core *core, const uint8_t address[16]);
/* Whether a stored room decodes, and its moves keep to the rules. */
bool core_can_load_room(const struct room_row *row, struct arena *scratch);

/* Frees the buffers that a busy time has left large. Call only while settled. */
void core_shrink(struct core *core);

/* Counts a refusal made outside the core. `code` is static. */
void core_count_refusal(struct core *core, const char *code);
const struct core_stats *core_stats(struct core *core);

#endif
