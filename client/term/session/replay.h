/* A finished game, and the position in it that the user is looking at. */
#ifndef MEADOW_REPLAY_H
#define MEADOW_REPLAY_H

#include "buffer.h"
#include "describe.h"

enum { REPLAY_MAX_MOVES = 256 };

/* Starts zeroed. */
struct replay {
    meadow_data *record;
    meadow_board *whole;
    meadow_board *board;                    /* NULL while no replay is open. */
    const char *mistakes[REPLAY_MAX_MOVES]; /* For each move, as from meadow_board_mistake. */
    /* A Lua game's positions come from the server, as one player or a spectator saw them. */
    int viewer;
    struct buffer pages; /* Of meadow_data *. */
    uint32_t frame_count;
};

/* Takes `record`, and starts before the first move. */
bool replay_open(struct replay *replay, meadow_data *record, char error[MEADOW_ERROR_SIZE]);
/* For one that has only the `record` of a Lua game and its `viewer`. Copies the next page of
 * frames, and after the last is open. False if the page is not the next, or one too many. */
bool replay_add_frames(struct replay *replay, const meadow_data *page);
void replay_close(struct replay *replay);
uint32_t replay_length(const struct replay *replay);
/* False, changing nothing, if the game has no such position. */
bool replay_seek(struct replay *replay, long ply);

/* What move number `ply`, from 1, threw away: "win", "draw" or NULL. */
const char *replay_thrown_away(const struct replay *replay, uint32_t ply);
int replay_players(const struct replay *replay);
const char *replay_player(const struct replay *replay, int player);
/* These go by the position in view. A Lua game may have no scores. */
bool replay_may_act(const struct replay *replay, int player);
struct short_text replay_score(const struct replay *replay, int player);
const char *replay_title(const struct replay *replay);
/* "Move 3 of 9: north played 1b, which threw away a win." */
struct short_text replay_caption(const struct replay *replay);
json_t *replay_json(const struct replay *replay);

#endif
