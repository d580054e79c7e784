/* Alpha-beta search over any game in the table, for ai.c. One player maximises a value and all
 * others minimise it. The value of an unfinished game is that player's lead in score. */
#ifndef MEADOW_AI_SEARCH_H
#define MEADOW_AI_SEARCH_H

#include "ai.h"

/* A won game is worth AI_WON less its plies, so that a quicker win is better. */
enum { AI_WON = 1000000, AI_INFINITY = AI_WON + 1 };

struct ai_search {
    const struct game *game;
    int player;
    int32_t work_left;           /* Moves that it may still try. */
    ai_out_of_time *out_of_time; /* May be NULL. */
    void *context;
    bool stopped; /* Out of work or time: values mean nothing from then on. */
    struct ai_memory *memory;
    game_move refutations[GAME_MAX_PLIES + 1]; /* By ply: the latest move to cut a search short. */
};

static inline bool ai_is_decided(int value) {
    return value >= AI_WON - GAME_MAX_PLIES || value <= GAME_MAX_PLIES - AI_WON;
}

/* Plays a legal move, and any ticks that follow it. Rules that refuse the move, or that go on past
 * `max_plies`, have a mistake which must not hang or end the program: that line is a draw. */
void ai_play(const struct game *game, struct game_state *state, int player, game_move move);

/* Gives the search a 1 MiB table of the positions that it has seen, until ai_search_forget. */
void ai_search_remember(struct ai_search *search);
void ai_search_forget(struct ai_search *search);

/* The value `depth` moves ahead. It is exact between `alpha` and `beta`, and beyond them a bound.
 */
int ai_search_value(struct ai_search *search, const struct game_state *state, int depth, int alpha,
                    int beta);

#endif
