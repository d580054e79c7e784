/* What the core and the program that runs it hand each other. */
#ifndef MEADOW_HOST_H
#define MEADOW_HOST_H

#include "batch.h"
#include "fanout.h"
#include "rulebook.h"

struct core;
struct session;

enum {
    CORE_PROTOCOL_VERSION = 1,
    CORE_MAX_ENVELOPE_BYTES = FANOUT_MAX_WRITE_BYTES,
    CORE_MAX_REFUSAL_CODES = 64
};
#define CORE_NEVER UINT64_MAX

#define CORE_ADDRESS_BANNED "Your address is banned from this server."

enum core_signup { CORE_SIGNUP_OPEN, CORE_SIGNUP_CODE };

/* Read on each use, so the owner may change them between calls. */
struct core_settings {
    const char *advertise, *web_url, *ssh;
    const char *dice_key; /* May be NULL. */
    uint32_t web_play;
    uint32_t signup; /* enum core_signup */
    uint32_t new_accounts_per_hour;
    uint32_t rooms_per_account, rooms_per_connection, rooms_in_memory;
    uint32_t requests_per_second, chats_per_minute;
    uint32_t commit_backlog_bytes, bots_thinking;
    uint32_t lag_allowance_ms, first_move_ms, away_ms, garden_idle_ms;
    uint32_t room_idle_ms, unplayed_expiry_s, finished_expiry_s;
};

/* A position for one of the server's bots to think about. */
struct thought {
    char room[TEXT_ROOM_SIZE];
    uint64_t game_id;
    uint16_t ply;
    struct bot_task task;
    uint32_t budget_ms;
    struct fair_turn *turn; /* The core's own. */
};

struct core_host {
    void *context;
    /* Runs the batch in one durable transaction, then calls core_committed. One at a time. */
    void (*commit)(void *context, struct batch *batch);
    /* Runs the batch on another connection, passes it to core_decode_answer, then calls
     * core_looked_up. One at a time. */
    void (*look_up)(void *context, struct batch *batch);
    /* Copies the thought, runs its task, then calls core_thought, which frees that. */
    void (*think)(void *context, const struct thought *thought);
    /* Unpredictable bytes, for secrets. */
    void (*random)(void *context, void *bytes, size_t size);
    /* The games to host. The host may change them between calls. */
    struct rulebook *rulebook;
};

struct peer {
    uint8_t address[16]; /* IPv6, or IPv4 mapped into it. */
    bool trusted;        /* Exempt from rate, per-address and sign-up limits. */
    /* The address's allowance of new accounts, which outlives the session. NULL for no limit. */
    uint64_t *sign_ups;
};

struct core_stats {
    size_t sessions, accounts, rooms, seekers, bots_thinking, bots_waiting;
    uint64_t moves, games_finished, spectators_skipped;
    uint32_t address_ban_changes; /* When it moves, ask core_bans_address again. */
    struct {
        const char *code;
        uint64_t count;
    } refusals[CORE_MAX_REFUSAL_CODES]; /* Up to the first without a code. */
};

enum session_kind {
    SESSION_CLIENT,
    SESSION_REMOTE,       /* For a client of another node. */
    SESSION_SUBSCRIPTION, /* The server's own, for those who only read. */
};

struct core_effect {
    size_t sessions, rooms; /* How many were ended, and changed. */
};

enum session_news { SESSION_SIGNED_IN, SESSION_DRAINED, SESSION_SPECTATORS_CHANGED, SESSION_ENDED };

#define LOBBY_OUT_OF_REACH UINT32_MAX

/* A room that is going to another node, as its players last saw it. */
struct handover {
    char room[TEXT_ROOM_SIZE];
    uint64_t room_id, epoch, sequence;
    uint32_t node, players;
};

/* Nodes are numbered from 1, and 0 means this one. These must not call back into the core, but for
 * the fan-out. */
struct neighbours {
    void *context;
    uint32_t (*lobby)(void *context); /* Or LOBBY_OUT_OF_REACH, if waiting will not help. */
    /* Where the session is in a room of this name. */
    uint32_t (*locate)(void *context, const struct session *session, const uint8_t *room,
                       size_t length);
    /* The names of those rooms, then NULL. */
    const char *(*room_away)(const struct session *session, size_t index);
    /* The session waits until core_forward_done or core_forward_again. */
    void (*forward)(void *context, struct session *session, uint32_t node, struct bytes request);
    void (*note)(void *context, struct session *session, enum session_news news);
    /* A remote session has entered or left a room. It gets what players get; what spectators get is
     * broadcast instead, once however many watch. */
    void (*follow)(void *context, struct session *remote, uint64_t room_id, const char *room,
                   bool spectator);
    void (*unfollow)(void *context, struct session *remote, uint64_t room_id, bool spectator);
    void (*broadcast)(void *context, uint64_t room_id, struct bytes event);
    void (*rated)(void *context, const char *name, const char *game, uint16_t rating);
    void (*busy)(void *context, const char *name); /* In a timed game. */
    void (*chatted)(void *context, int64_t account);
    /* How long a remote session's home node has been unheard, if it has missed a heartbeat. Else 0.
     */
    uint64_t (*overdue_ms)(const struct session *remote);
    /* Passes on a `turn_elsewhere`, for the account's clients at other nodes. */
    void (*summon)(void *context, const char *name, struct bytes event);
    /* Where the session's client is connected. False if that node cannot join in a handover. */
    bool (*find_home)(void *context, const struct session *session, uint32_t *node);
    /* Leads to core_take_handover on the room's new node. */
    void (*hand_over)(void *context, struct session *session, const struct handover *handover);
};

#endif
