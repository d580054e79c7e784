/* Bot players for any game in the table. Safe to call from several threads at once. */
#ifndef MEADOW_AI_H
#define MEADOW_AI_H

#include "game.h"

enum ai_level { AI_EASY, AI_NORMAL, AI_HARD, AI_LEVEL_COUNT };

const char *ai_level_name(enum ai_level level);
/* Ignores case. */
bool ai_level_parse(const char *text, size_t length, enum ai_level *level);

/* Asked now and then during a search. True ends it with the best move so far. */
typedef bool ai_out_of_time(void *context);

/* Chooses a legal move for `player` in a position that has one. Every level also bounds its own
 * work, so `out_of_time` may be NULL; the move then depends only on the arguments. */
game_move ai_choose(const struct game *game, const struct game_state *state, int player,
                    enum ai_level level, uint64_t seed, ai_out_of_time *out_of_time, void *context);

/* A position's result for one player when everyone plays perfectly. Higher is better. */
enum ai_value { AI_UNKNOWN, AI_LOSS, AI_DRAW, AI_WIN };

/* AI_UNKNOWN, at once, for a game that is too long to solve or has no winner. */
enum ai_value ai_solve(const struct game *game, const struct game_state *state, int player);

/* Judges the move that led from `before` to `after`. Returns "threw away a win", "threw away a
 * draw", or NULL if it lost nothing or the game cannot be solved. */
const char *ai_mistake(const struct game *game, const struct game_state *before,
                       const struct game_state *after);

#endif
