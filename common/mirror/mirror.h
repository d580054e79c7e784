/* A local copy of a room, kept up from the server's State and Moved events. The rules give the
 * board, or in a Lua game the server's views do; the server has the word on turn, scores, clocks
 * and result. No I/O and no clock. Events are not trusted: numbers are checked, and text is
 * cleaned. */
#ifndef MEADOW_MIRROR_H
#define MEADOW_MIRROR_H

#include "game_wire.h"
#include "scripted_state.h"
#include "text.h"

/* Later games may seat more than GAME_MAX_PLAYERS. */
enum { MIRROR_WORD_SIZE = 33, MIRROR_MAX_PLAYERS = 16, MIRROR_NO_SEAT = -1 };

/* Stands in for rules that this program does not have. Its board is empty, and no move is legal. */
extern const struct game mirror_unknown_game;

/* A position and the moves that led to it. Plain data. */
struct mirror_board {
    const struct game *game;
    struct game_options options;
    struct game_state state;
    game_move moves[GAME_MAX_PLIES];
    int8_t movers[GAME_MAX_PLIES];
};

struct mirror_seat {
    char name[TEXT_NAME_SIZE];
    bool bot, connected, offers_draw, wants_again;
    int player; /* GAME_NO_PLAYER if it has none yet. */
    uint32_t rating;
    int32_t rating_change;
};

struct mirror_player {
    char name[TEXT_NAME_SIZE];
    bool bot;
    int32_t score;
    uint32_t clock_ms; /* As of the last event. */
};

/* Starts zeroed, and `board.game` is NULL until the first State. */
struct mirror {
    char room[TEXT_ROOM_SIZE], game_id[MIRROR_WORD_SIZE];
    char host[TEXT_NAME_SIZE], challenged[TEXT_NAME_SIZE], tournament[TEXT_ROOM_SIZE];
    char reason[MIRROR_WORD_SIZE]; /* Empty until the game is over. */
    bool is_private, rated, seeking, clock_running;
    bool timed; /* Each player has a clock. A limit for each move is apart from that. */
    Meadow__Phase phase;
    uint64_t epoch, sequence;
    uint32_t base_ms, increment_ms, move_ms, spectators;
    uint32_t move_left_ms; /* As of the last event. 0 for no limit. */
    int seat_count, player_count;
    int seats_wanted; /* How many start the game. 0 if the server does not say. */
    uint32_t acting;  /* A bit for each seat that may move. */
    int turn;         /* One of those, or MIRROR_NO_SEAT. */
    int winner;       /* A player, or GAME_NO_PLAYER. */
    struct mirror_seat seats[MIRROR_MAX_PLAYERS];
    struct mirror_player players[MIRROR_MAX_PLAYERS];
    Meadow__Tally *tally; /* Owned, or NULL. Its text is as the server sent it. */
    /* Owned. NULL unless the last State was more than the rules here can account for. If they
     * cannot even give its position, `board.game` is the unknown game. A Lua game is always so, and
     * this is then kept current as in scripted_state.h. */
    Meadow__State *given;
    size_t new_log_lines; /* How many at the end of `given->log` the last event added. */
    struct mirror_board board;
};

enum mirror_outcome {
    MIRROR_APPLIED,
    MIRROR_GAP,    /* Not the next event: get a new State. */
    MIRROR_BROKEN, /* The event contradicts the rules or itself, and `error` says how. */
};

/* Unless they give MIRROR_APPLIED, these two change nothing. `error` may be NULL. */
enum mirror_outcome mirror_apply_state(struct mirror *mirror, const Meadow__State *state,
                                       struct game_error *error);
enum mirror_outcome mirror_apply_moved(struct mirror *mirror, const Meadow__Moved *moved,
                                       struct game_error *error);
/* As mirror_apply_state, but for a server that may be newer: takes its word for a game, an option
 * or a position that the rules here do not know, and each Moved is then a gap. Such a State is kept
 * as it is, so it must have been through message_clean. */
enum mirror_outcome mirror_accept_state(struct mirror *mirror, const Meadow__State *state,
                                        struct game_error *error);
/* Leaves the mirror zeroed. */
void mirror_free(struct mirror *mirror);

bool mirror_has_rules(const struct mirror_board *board);
/* The game as far as it is known, to describe the room by. Only `board.game` can play it. */
const struct game *mirror_game(const struct mirror *mirror);
const char *mirror_game_name(const struct mirror *mirror);
const char *mirror_game_title(const struct mirror *mirror);
/* NULL unless the game is played by a Lua file. */
const Meadow__Script *mirror_script(const struct mirror *mirror);
uint32_t mirror_ply(const struct mirror *mirror);
/* The move at `index`, which is below the ply, and its player. The text is in `buffer` or `given`,
 * which may be NULL for a board that has rules. It is empty if the server left it out. */
const char *mirror_move_at(const struct mirror_board *board, const Meadow__State *given,
                           size_t index, char buffer[GAME_MOVE_SIZE]);
const char *mirror_given_move(const Meadow__State *given, size_t index);
int mirror_mover_at(const struct mirror_board *board, const Meadow__State *given, size_t index);

/* Ignores case. */
int mirror_seat_of(const struct mirror *mirror, const char *name);
bool mirror_may_act(const struct mirror *mirror, int seat);
/* In a Lua game: a player's place from 1, or 0 until there is one; and why they went early, or "".
 */
uint32_t mirror_rank(const struct mirror *mirror, int player);
const char *mirror_forfeit(const struct mirror *mirror, int player);
int32_t mirror_seat_score(const struct mirror *mirror, int seat);
/* What a seat in a timed room has left, `elapsed_ms` after the last event. */
uint32_t mirror_seat_clock_ms(const struct mirror *mirror, int seat, uint64_t elapsed_ms);
uint32_t mirror_player_clock_ms(const struct mirror *mirror, int player, uint64_t elapsed_ms);
/* Likewise, what is left for the move that is due. -1 if it has no limit. */
int64_t mirror_move_left_ms(const struct mirror *mirror, uint64_t elapsed_ms);

void mirror_board_start(struct mirror_board *board, const struct game *game,
                        const struct game_options *options);
/* Takes the move and player as History gives them. On failure nothing changes. */
bool mirror_board_play(struct mirror_board *board, const char *move, uint32_t player,
                       struct game_error *error);
/* From the fields that a State and a GameRecord share. `history` may be NULL. */
bool mirror_board_load(struct mirror_board *board, const char *game, Meadow__Option *const *options,
                       size_t option_count, const Meadow__History *history,
                       struct game_error *error);
/* As mirror_board_load, but passes over options that the game does not have here. They may have
 * changed the play, so check the outcome. */
bool mirror_board_guess(struct mirror_board *board, const char *game,
                        Meadow__Option *const *options, size_t option_count,
                        const Meadow__History *history);

#endif
