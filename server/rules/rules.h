/* All that the server knows of any game: its rules with their options chosen, and a position played
 * under them. rulebook.h chooses the rules. Players are numbered from 0, and GAME_NO_PLAYER reads
 * as a spectator. No I/O and no clock. An `error` may be NULL. */
#ifndef MEADOW_RULES_H
#define MEADOW_RULES_H

#include "ai.h"
#include "arena.h"
#include "stored.pb-c.h"

enum {
    RULES_MAX_PLAYERS = 8,
    RULES_MAX_OPTIONS = 8,
    RULES_SEED_BYTES = 32,
    RULES_NAME_SIZE = 33,
    RULES_MOVE_SIZE = 65,
};

/* A file's rules last only while they are the rulebook's latest, or a position is played by them.
 */
struct rules {
    const char *name, *title;
    const char *const *tally_names; /* Of what its rooms count over all their games, or NULL. */
    uint16_t max_plies;
    uint8_t min_players, max_players; /* The same, in a contest. */
    bool open_seats; /* A shared pastime: people come and go, and the room passes the turn. */
    bool scripted;   /* From a file. No client has them, so each is told what it sees. */
    bool hidden;     /* Players see different things, and moves are secret until the end. */
    /* Only for this folder. */
    const struct rules_kind *kind;
    union {
        struct {
            const struct game *table;
            struct game_options options;
        };
        struct {
            struct edition *edition;
            int32_t numbers[RULES_MAX_OPTIONS];
        };
    };
};

size_t rules_list_options(const struct rules *rules, struct arena *arena,
                          Meadow__Option ***options);
/* The same game with the same choices, if not from the same version of its file. */
bool rules_equal(const struct rules *one, const struct rules *other);
/* The pause before each round that the game plays by itself. */
uint32_t rules_tick_ms(const struct rules *rules);
/* The text of a scripted game's file, and its hash. Empty for any other. */
struct bytes rules_source(const struct rules *rules);
struct bytes rules_hash(const struct rules *rules);

struct ply {
    game_move move; /* Means something only in the position that it answered. */
    int8_t player;
};

/* Starts zeroed. Its fields are only for this folder. */
struct position {
    const struct rules_kind *kind;
    struct ply *history;
    uint16_t ply, max_plies;
    uint8_t movers, acting; /* A bit for each player who has moved, and who may. */
    union {
        struct {
            const struct game *table;
            struct game_state state;
        };
        struct scripted *scripted;
    };
};

/* Replaces any game that the position held, unless it fails. Only scripted rules use the seed. */
bool position_start(struct position *position, const struct rules *rules,
                    const uint8_t seed[RULES_SEED_BYTES], struct game_error *error);
void position_free(struct position *position);

/* A number that is the same however the move is typed. Fails for what is no move in any position.
 */
bool position_name_move(const struct position *position, const void *text, size_t length,
                        uint16_t *name, struct game_error *error);
/* Reads a move as players type it, for a player who may act. */
bool position_read_move(const struct position *position, int player, const void *text,
                        size_t length, game_move *move, struct game_error *error);
/* Only with open seats. */
bool position_allows(const struct position *position, int player, game_move move,
                     struct game_error *error);
/* Plays a player's move, or GAME_TICK for GAME_NO_PLAYER. Changes nothing if it fails. */
bool position_play(struct position *position, int player, game_move move, struct game_error *error);
/* Whether the player's answer to `ply` is too late: they have moved, or could not, since. */
bool position_is_stale(const struct position *position, int player, uint32_t ply);
/* Whether the player has answered `ply` with this very move. */
bool position_was_answered(const struct position *position, int player, uint32_t ply,
                           const void *text, size_t length);

static inline uint16_t position_ply(const struct position *position) {
    return position->ply;
}

/* `ply` is that of the position which the move answered. */
static inline struct ply position_history(const struct position *position, size_t ply) {
    return position->history[ply];
}

static inline bool position_has_moved(const struct position *position, int player) {
    return position->movers >> player & 1;
}

/* A bit for each player who moves next, ticks aside. With open seats, the room decides instead. */
static inline uint8_t position_acting(const struct position *position) {
    return position->acting;
}

static inline bool position_awaits(const struct position *position, int player) {
    return player >= 0 && position->acting >> player & 1;
}

/* As secret as the move. */
char *position_history_text(const struct position *position, size_t ply, struct arena *arena);
/* Whether only GAME_TICK can be played. */
bool position_is_ticking(const struct position *position);
/* Whether chance or secrets have come into it. */
bool position_is_dealt(const struct position *position);
size_t position_moves(const struct position *position, int player, struct arena *arena,
                      char ***moves);
/* What the player sees, as an encoded View. */
struct bytes position_view(const struct position *position, int player, struct arena *arena);
/* The same as one line of text. `names` has one for each player. */
char *position_board(const struct position *position, int player, const char *const *names,
                     struct arena *arena);
/* The latest of what the game has told the player from `first_ply` on. A move's lines are whole. */
size_t position_log(const struct position *position, int player, uint32_t first_ply,
                    struct arena *arena, Meadow__LogLine ***lines);
/* As spectators see it. */
int32_t position_score(const struct position *position, int player);
/* Why the game is over, or NULL while it is not. `ranks` may be NULL, and gets 1 for the best. */
const char *position_result(const struct position *position, uint8_t ranks[RULES_MAX_PLAYERS]);
/* What a finished game adds to its room's tally, by `tally_names`. */
void position_tally(const struct position *position, uint32_t counts[GAME_MAX_TALLIES]);
/* These two are for a scripted game. The seed is secret until the game is over. */
Meadow__Script *position_describe(const struct position *position, struct arena *arena);
const uint8_t *position_seed(const struct position *position);

/* To keep a position, store it now and then, and each move since. To bring it back, load it, replay
 * those moves, and only then draw it: it has no views until that. These have wider limits than
 * play, so they fail only for damaged data. */
void position_store(const struct position *position, Meadow__StoredRoom *stored,
                    struct arena *arena);
bool position_load(struct position *position, const struct rules *rules,
                   const Meadow__StoredRoom *stored);
/* As loading a game at its start. */
bool position_restart(struct position *position, const struct rules *rules,
                      const uint8_t seed[RULES_SEED_BYTES]);
bool position_replay(struct position *position, int player, game_move move);
bool position_draw(struct position *position);

/* Makes room in an array that has an item for each ply, and now holds `plies` of them. */
void *plies_make_room(void *array, size_t plies, size_t item_size);

/* What one of the server's bots needs in order to choose a move on another thread. It shares
 * nothing with the position. Its fields are only for this folder. */
struct bot_task {
    const struct rules_kind *kind;
    int player;
    enum ai_level level;
    uint64_t seed;
    const struct game *table;
    struct game_state state;
    struct script_bot_job *job;
};

struct bot_task bot_task_make(const struct position *position, int player, enum ai_level level,
                              uint64_t seed);
/* As ai_choose. The rules may still fail on the move. */
void bot_task_choose(const struct bot_task *task, uint32_t budget_ms, ai_out_of_time *out_of_time,
                     void *context, char move[RULES_MOVE_SIZE]);
void bot_task_free(const struct bot_task *task);

#endif
