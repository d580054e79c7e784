/* Plays a match by calling its rules. The same match and moves always give the same positions.
 *
 * A call that meets a mistake in the rules returns false, with the line and cause in `problem`.
 * What it was given is unchanged, and what it was to fill is of no use. The cause may quote the
 * state, so it is as secret as the game. */
#ifndef MEADOW_SCRIPT_GAME_H
#define MEADOW_SCRIPT_GAME_H

#include "script_match.h"

/* In these two, `log` may be NULL. */
bool script_start(struct script_engine *engine, const struct script_match *match,
                  struct script_position *first, struct script_log *log,
                  struct text_problem *problem);
/* `move` is a place in that seat's list; typed_move.h finds it. `to` is not `from`. */
bool script_play(struct script_engine *engine, const struct script_match *match,
                 const struct script_position *from, int seat, size_t move,
                 struct script_position *to, struct script_log *log, struct text_problem *problem);

/* Fills in the moves of a position of which only `ply`, `state` and `result` were kept. */
bool script_resume(struct script_engine *engine, const struct script_match *match,
                   struct script_position *position, struct text_problem *problem);

/* Replaces `view` with an encoded View, for a seat or for SCRIPT_EVERYONE. Unless the game is
 * hidden they are all the same. Make each view that differs before accepting a move, so that a
 * mistake in `view` refuses it too. */
bool script_view(struct script_engine *engine, const struct script_match *match,
                 const struct script_position *position, int seat, struct buffer *view,
                 struct text_problem *problem);

/* For bots. */

/* Only the scores of that view. False if it has none, or for a mistake. */
bool script_scores(struct script_engine *engine, const struct script_match *match,
                   const struct script_position *position, int seat,
                   double scores[SCRIPT_MAX_PLAYERS]);
/* Deals again all that `seat` cannot see. The rules must have `guess`, and the seed must not be
 * that of the real match. */
bool script_guess(struct script_engine *engine, const struct script_match *match,
                  const struct script_position *from, int seat, struct script_position *to,
                  struct text_problem *problem);

#endif
