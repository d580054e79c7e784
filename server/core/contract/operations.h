/* The operations that the core asks of a store, each with its question and its answer. */
#ifndef MEADOW_OPERATIONS_H
#define MEADOW_OPERATIONS_H

#include "address_range.h"
#include "rules.h"
#include "text.h"
#include "tournament_rows.h"

enum {
    BATCH_KEY_BYTES = 32,
    BATCH_MAX_KEYS = 16,
    BATCH_MAX_BLOCKED = 200,
    BATCH_MAX_STANDINGS = 512, /* Of one account. Games come and go, and their standings stay. */
    BATCH_MAX_SEATED_ROOMS = 500,
    BATCH_MAX_EXPIRED = 500,
    BATCH_MAX_AWAKE = 200,
    BATCH_MAX_ADDRESS_BANS = 4096,
    BATCH_MAX_NODES = 64,
    /* Challenges that wait for someone who is offline: from one player, and from all. */
    BATCH_MAX_CHALLENGES_FROM_ONE = 3,
    BATCH_MAX_CHALLENGES = 50,
};

/* Each names the part of `struct op` that it uses, and the outcomes that it has beside OUTCOME_OK.
 */
enum op_kind {
    OP_SIGN_IN,  /* login; MISSING for an unknown key. */
    OP_SIGN_UP,  /* login; TAKEN for the name, MISSING for a `code` that is set but not valid. */
    OP_LINK_KEY, /* login; MISSING for a wrong or spent code, FULL of keys. */
    OP_MAKE_LINK_CODE, /* login: account, key, code, code_expires_s. MISSING for a revoked key. */
    OP_LIST_KEYS,      /* keys. */
    OP_REVOKE_KEY,     /* login: account, key. FULL if it is the last key. */
    OP_BLOCK,          /* block; MISSING player, FULL list. */
    OP_FIND_BLOCK,     /* company; MISSING if no block stands between the account and the others. */
    OP_FIND_ACCOUNT,   /* login: from `skeleton`, its account and name. MISSING. */

    OP_LOAD_ROOM,     /* room: raises the epoch. MISSING. */
    OP_CREATE_ROOM,   /* room; TAKEN if it was loaded instead, FULL if over the creator's quota. */
    OP_SAVE_ROOM,     /* room; the room is refused unless the epoch is current. */
    OP_DELETE_ROOM,   /* room: id, epoch. Does nothing unless the epoch is current. */
    OP_AWAKE_ROOMS,   /* listing: by id, those that must be in memory. */
    OP_EXPIRED_ROOMS, /* listing. */
    OP_PUBLIC_ROOMS,  /* listing, by the page. */
    OP_SEATED_ROOMS,  /* listing: an account's unfinished games. */

    /* Only the node that has the lobby holds tournaments. For any other, the first two are
       ELSEWHERE. */
    OP_LOAD_TOURNAMENT,   /* tournament; MISSING. */
    OP_CREATE_TOURNAMENT, /* tournament: then loads it. TAKEN, or FULL as for a room. */
    OP_SAVE_TOURNAMENT,   /* tournament; it is refused, like a room, unless this server holds it. */
    OP_AWAKE_TOURNAMENTS, /* tournaments: those in play, for the lobby's node. */
    OP_EXPIRE_TOURNAMENTS, /* tournaments: deletes up to `limit` that never started. */
    OP_LIST_TOURNAMENTS,   /* tournaments, by the page. */

    OP_PROFILE,     /* lookup; MISSING. */
    OP_LIST_GAMES,  /* lookup; MISSING player. */
    OP_GET_GAME,    /* lookup; MISSING, or DAMAGED. */
    OP_LEADERBOARD, /* lookup. */

    OP_MEMBERSHIP, /* membership. Only a store that several servers share. */

    OP_ADMIN,        /* admin; trouble goes in its reply. */
    OP_ADDRESS_BANS, /* bans. */
    OP_KIND_COUNT
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_MISSING,
    OUTCOME_TAKEN,
    OUTCOME_FULL,
    OUTCOME_OVER_CHALLENGED, /* A new room's opponent is offline, and has too many waiting. */
    OUTCOME_DAMAGED,
    OUTCOME_ELSEWHERE, /* Loading or creating a room is for the node in `owner` to do. */
};

struct block_list {
    size_t count;
    int64_t *accounts;
    char **names;
};

struct game_rating {
    char game[RULES_NAME_SIZE];
    uint16_t rating;
};

struct op_login {
    uint8_t key[BATCH_KEY_BYTES];
    uint8_t address[16];         /* Becomes the account's last, unless it is all zeros. */
    const char *name, *skeleton; /* The answer replaces `name` and `bot` with the account's. */
    bool bot;
    const char *code;
    int64_t code_expires_s;
    int64_t account;
    struct bytes ratings; /* Of struct game_rating. */
    struct block_list blocked;
    int64_t banned_until_s, muted_until_s;
    const char *ban_reason;
    bool wants_challenges;
    size_t challenge_count;
    Meadow__Challenge **challenges; /* Oldest first. */
};

struct op_keys {
    int64_t account;
    size_t count;
    struct stored_key {
        uint8_t key[BATCH_KEY_BYTES];
        int64_t added_s;
    } * keys;
};

struct op_block {
    int64_t account;
    const char *skeleton;
    bool undo;
    struct block_list blocked;
};

struct op_company {
    int64_t account;
    int64_t others[RULES_MAX_PLAYERS]; /* Then zeros. */
    bool blocks;                       /* The answer: whether it is the account that blocks. */
};

struct room_row {
    uint64_t id, epoch;
    const char *key;     /* The name in lower case. */
    struct bytes record; /* A StoredRoom. */
    struct bytes tail;   /* Journal entries that may come after the record. */
    struct bytes source; /* The text of its rules file, if it has one. */
    int64_t active_s;
};

/* A result, for the archive and the standings. The store fills in a rated record's ratings. */
struct finished_game {
    uint64_t id;
    Meadow__GameRecord *record;
    int64_t accounts[RULES_MAX_PLAYERS]; /* Of the record's players. */
    struct bytes secret;
    bool tallied;        /* Scores add to the players' tallies. */
    uint64_t tournament; /* Or 0. The game gives one of its pairings an outcome. */
    uint32_t pairing;
    Meadow__Outcome outcome;
};

struct op_room {
    struct room_row row;
    int64_t creator;   /* Or 0. An unfinished room counts against them while they sit in it. */
    int64_t founder;   /* Of a garden, which counts against them for as long as it is kept. Or 0. */
    int64_t expires_s; /* 0 for never. */
    int64_t opponent;  /* Of a new, untimed challenge. Or 0. */
    bool opponent_is_away;
    bool is_challenge; /* Its seat is still kept. */
    bool unfinished, playing, listed, awake;
    bool seats_changed;
    bool only_if_expired; /* Spares a room that was saved or moved in since it was listed. */
    bool in_lobby;        /* Only the node that has the lobby may load it. */
    bool released;        /* It is leaving memory, for `owner` to load, or with 0 any node. */
    uint32_t owner;
    int64_t seated[RULES_MAX_PLAYERS]; /* Accounts, or 0. */
    uint32_t quota;
    uint64_t tournament;     /* Or 0. The room is not made if its tournament is refused. */
    struct bytes rules_hash; /* If `row.source` is set, the room has just taken up that text. */
    struct finished_game *finished;
};

/* Where a page starts: just past these sort keys. The store moves it to the next page, if any. */
struct cursor {
    bool set;
    int64_t keys[3];
};

struct op_listing {
    int64_t account;
    struct cursor cursor;
    uint32_t limit;
    size_t count;
    struct room_row *rows;
    struct room *rooms; /* The core's own: the rows, decoded. */
};

struct op_tournaments {
    struct cursor cursor;
    uint32_t limit;
    size_t count;
    struct tournament_row *rows;
};

struct op_replay {
    uint32_t player, first_ply; /* As in GetReplay. */
    struct bytes source;        /* From the store. */
    Meadow__Replay *frames;     /* The core's own. NULL if the record breaks its rules. */
};

struct op_lookup {
    int64_t account; /* Who asks, or 0. */
    const char *skeleton;
    const char *game;
    uint64_t game_id;
    struct bytes secret;
    struct cursor cursor;
    uint32_t limit;
    struct op_replay *replay; /* Asks for more than a game's record. */
    union {
        Meadow__Profile *profile;
        Meadow__GameList *games;
        Meadow__GameRecord *record;
        Meadow__Leaderboard *leaderboard;
    };
};

/* Reports this node's health, removes the nodes whose leases have run out, and lists the rest. */
struct op_membership {
    bool connected; /* Whether it can send to the others. If not, it leaves new rooms to them. */
    uint32_t self;
    bool first_release; /* Whether any node runs 0.1.0. */
    size_t count;
    struct stored_node {
        uint32_t id;
        bool connected;
        int64_t renewed_ago_ms;
    } * nodes; /* Oldest first. The oldest has the lobby. */
    size_t command_count;
    Meadow__AdminCommand **commands; /* What operators have done at other nodes lately. */
    uint32_t rewinds;                /* How often the store has lost this node's commits. */
};

#define ADMIN_FOR_EVER INT64_MAX
enum { ADMIN_DEFAULT_ROWS = 1000 };
/* Stands for an erased account in rooms and records. No one can take it as a name. */
#define ADMIN_ERASED_NAME "(erased)"

/* A command goes to the store, then has its effect, then goes to the store a last time, after the
 * writes that the effect caused. One that changes rooms goes round again until none is left, and
 * one that compacts the files comes back after its last step until that is done. */
enum admin_step { ADMIN_FIRST, ADMIN_AGAIN, ADMIN_LAST, ADMIN_COMPACTING };
#define ADMIN_NOT_COMPACTED                                                                        \
    "Deleted data may still be in the database's files: %s. Mend that, then run `meadowctl "       \
    "compact`."

struct admin_caller {
    /* The reply is valid during the call. */
    void (*answer)(void *context, const Meadow__AdminReply *reply);
    void *context;
};

struct op_admin {
    enum admin_step step;
    bool compacts;                 /* The store's own. */
    bool unfinished;               /* The store did a batch's share of the work, and has more. */
    int64_t last_room;             /* How far an erasure has got. */
    Meadow__AdminCommand *command; /* The first step fills in the account or room. */
    const char *code;
    Meadow__AdminReply *reply; /* Made by the store. */
    struct op_listing rooms;   /* To list, or to load so that the effect reaches them. */
    size_t dropped, reloads;
    struct admin_caller caller;
};

struct address_ban {
    struct address_range range;
    int64_t until_s;
};

struct op_bans {
    size_t count;
    struct address_ban *bans;
};

struct op {
    struct op *next;
    enum op_kind kind;
    enum outcome outcome;
    union {
        struct op_login login;
        struct op_keys keys;
        struct op_block block;
        struct op_company company;
        struct op_room room;
        struct op_listing listing;
        struct op_tournament tournament;
        struct op_tournaments tournaments;
        struct op_lookup lookup;
        struct op_admin admin;
        struct op_bans bans;
        struct op_membership membership;
    };
};

#endif
