/* The truth: what has been committed, kept apart from the core and the store by watching each batch
 * that is written. It only ever grows, and everything else is checked against it. */
#ifndef MEADOW_LEDGER_H
#define MEADOW_LEDGER_H

#include "rules_files.h"
#include "shadow.h"
#include "sim_client.h"

#include <uthash.h>

/* Accounts are numbered from 1, and 0 stands for guests, so a set of them is a uint64_t. */
enum { LEDGER_MAX_ACCOUNTS = 64 };
uint64_t account_bit(int64_t account);

struct ledger_room {
    char key[TEXT_ROOM_SIZE], secret[CLIENT_WORD_SIZE];
    uint64_t admitted; /* Those it was made for, and those who showed the secret. */
    uint64_t named_by; /* Those who asked for a seat in it by name. */
    uint64_t started;  /* The last game whose start was checked. */
    bool seeking;      /* Until the check of its pairing. */
    UT_hash_handle hh;
};

struct ledger_game {
    uint64_t id;
    struct ledger_room *room;
    const struct game *rules; /* NULL in a Lua game. */
    struct shadow *shadow;    /* In a Lua game that has started. */
    uint32_t forfeits;        /* A bit for each player. */
    size_t plies;
    game_move moves[GAME_MAX_PLIES];
    int8_t movers[GAME_MAX_PLIES];
    uint64_t asked[GAME_MAX_PLIES]; /* A bit for each account and move that was requested. */
    int64_t players[RULES_MAX_PLAYERS];
    char reason[CLIENT_WORD_SIZE]; /* Empty until it is over. */
    int winner;
    bool audited;
    UT_hash_handle hh;
};

struct ledger_account {
    char name[TEXT_NAME_SIZE];
    uint64_t blocked;
    uint64_t long_blocked; /* Those of them who were blocked all through the last batch. */
    uint64_t lines_said;   /* Since the server started. */
    struct ledger_standing {
        int64_t points, games, wins;
    } standings[GAME_MAX_GAMES + RULES_FILE_COUNT]; /* As in ledger_game_name. */
};

/* Starts zeroed. */
struct ledger {
    struct ledger_room *rooms;
    struct ledger_game *games;
    struct ledger_tournament *tournaments;
    struct ledger_account accounts[LEDGER_MAX_ACCOUNTS];
    int64_t last_account;
    struct shadows shadows;
    struct arena arena; /* Holds the rooms and games. */
};

struct ledger_room *ledger_room(const struct ledger *ledger, const char *name);
struct ledger_game *ledger_game(const struct ledger *ledger, uint64_t id);
struct ledger_game *ledger_game_named(const struct ledger *ledger, const char *id);
int64_t ledger_account_named(const struct ledger *ledger, const char *name);
/* Of each game that can be played, then NULL. */
const char *ledger_game_name(size_t index);
/* Of a committed move. It may be in `buffer`. */
const char *ledger_move_text(const struct ledger_game *game, size_t ply,
                             char buffer[GAME_MOVE_SIZE]);

void ledger_note_request(struct ledger *ledger, int64_t account, const Meadow__Request *request);
void ledger_note_batch(struct ledger *ledger, const struct batch *batch);
void ledger_free(struct ledger *ledger);

#endif
