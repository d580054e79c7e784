/* All that the server knows of any game: its rules with their options chosen, and a position played
 * under them. Players are numbered from 0. No I/O and no clock. An `error` may be NULL. */
#ifndef MEADOW_RULES_H
#define MEADOW_RULES_H

#include "ai.h"
#include "arena.h"
#include "meadow.pb-c.h"

struct rules {
    const char *name, *title;
    const char *const *tally_names; /* Of what its rooms count over all their games, or NULL. */
    uint16_t max_plies;
    uint8_t index; /* Among the server's games. */
    uint8_t min_players, max_players;
    bool open_seats; /* A shared pastime: people come and go, and the room passes the turn. */
    /* Only for this folder. */
    const struct game *table;
    struct game_options options;
};

/* An option that is not listed has its preset. */
bool rules_choose(struct rules *rules, const void *name, size_t length,
                  Meadow__Option *const *options, size_t option_count, struct game_error *error);
size_t rules_list_options(const struct rules *rules, struct arena *arena,
                          Meadow__Option ***options);
bool rules_equal(const struct rules *one, const struct rules *other);
/* The pause before each round that the game plays by itself. */
uint32_t rules_tick_ms(const struct rules *rules);

struct ply {
    game_move move;
    int8_t player;
};

/* Starts zeroed. Its fields are only for this folder. */
struct position {
    const struct game *table;
    struct ply *history;
    uint32_t movers; /* A bit for each player who has moved. */
    struct game_state state;
};

/* A position may be started again, under the same rules. */
void position_start(struct position *position, const struct rules *rules);
void position_free(struct position *position);

/* Reads a move as players type it. */
bool position_read_move(const struct position *position, const void *text, size_t length,
                        game_move *move, struct game_error *error);
bool position_allows(const struct position *position, int player, game_move move,
                     struct game_error *error);
/* Plays a player's move, or GAME_TICK for GAME_NO_PLAYER. Changes nothing if it fails. */
bool position_play(struct position *position, int player, game_move move, struct game_error *error);

uint16_t position_ply(const struct position *position);
/* `ply` is that of the position which the move answered. */
struct ply position_history(const struct position *position, size_t ply);
char *position_history_text(const struct position *position, size_t ply, struct arena *arena);
bool position_has_moved(const struct position *position, int player);
/* Whether only GAME_TICK can be played. */
bool position_is_ticking(const struct position *position);
/* Whether the player moves next, ticks aside. With open seats, the room decides instead. */
bool position_awaits(const struct position *position, int player);
size_t position_moves(const struct position *position, int player, struct arena *arena,
                      char ***moves);
/* What the player sees, or with GAME_NO_PLAYER a spectator. */
char *position_view(const struct position *position, int player, struct arena *arena);
int32_t position_score(const struct position *position, int player);
/* Why the game is over, or NULL while it is not. */
const char *position_result(const struct position *position, int *winner);
/* What a finished game adds to its room's tally, by `tally_names`. */
void position_tally(const struct position *position, uint32_t counts[GAME_MAX_TALLIES]);

/* A copy for another thread. It has no history, and needs no freeing. */
struct position position_snapshot(const struct position *position);
/* As ai_choose. */
game_move position_choose_move(const struct position *position, int player, enum ai_level level,
                               uint64_t seed, ai_out_of_time *out_of_time, void *context);

#endif
