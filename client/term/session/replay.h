/* A finished game, and the position in it that the user is looking at. */
#ifndef MEADOW_REPLAY_H
#define MEADOW_REPLAY_H

#include "describe.h"

enum { REPLAY_MAX_MOVES = 256 };

/* Starts zeroed. */
struct replay {
    meadow_data *record;
    meadow_board *whole;
    meadow_board *board;                    /* NULL while no replay is open. */
    const char *mistakes[REPLAY_MAX_MOVES]; /* For each move, as from meadow_board_mistake. */
};

/* Takes `record`, and starts before the first move. */
bool replay_open(struct replay *replay, meadow_data *record, char error[MEADOW_ERROR_SIZE]);
void replay_close(struct replay *replay);
uint32_t replay_length(const struct replay *replay);
/* False, changing nothing, if the game has no such position. */
bool replay_seek(struct replay *replay, long ply);

/* What move number `ply`, from 1, threw away: "win", "draw" or NULL. */
const char *replay_thrown_away(const struct replay *replay, uint32_t ply);
int replay_players(const struct replay *replay);
const char *replay_player(const struct replay *replay, int player);
/* "Move 3 of 9: north played 1b, which threw away a win." */
struct short_text replay_caption(const struct replay *replay);
json_t *replay_json(const struct replay *replay);

#endif
