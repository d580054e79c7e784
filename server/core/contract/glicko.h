/* Glickman's Glicko-2 rating system, with the system constant tau = 0.5. Every result is bounded:
 * a rating is from 100 to 9,999, a deviation at most 350, and a volatility from 0.01 to 0.1. */
#ifndef MEADOW_GLICKO_H
#define MEADOW_GLICKO_H

#include <stddef.h>

enum { GLICKO_FIRST_RATING = 1500, GLICKO_FIRST_DEVIATION = 350 };

struct glicko {
    double rating, deviation, volatility;
};

struct glicko_game {
    struct glicko opponent;
    double score; /* 1 for a win, 0.5 for a draw, 0 for a loss. */
};

struct glicko glicko_newcomer(void);
/* The rating after `periods` without a game: less certain, but never less than a newcomer's.
 * It takes any numbers, since those that were stored without the bounds may have run away. */
struct glicko glicko_rest(struct glicko player, double periods);
/* The rating after a period with at least one game. */
struct glicko glicko_update(struct glicko player, const struct glicko_game *games, size_t count);

#endif
