/* Ratings from the results of a league, with their uncertainty. */
#ifndef MEADOW_ELO_H
#define MEADOW_ELO_H

#include <stddef.h>

/* The games that two entrants played from one start. They are not independent, so they count as
 * one observation. */
struct encounter {
    size_t one, other;
    double games, points; /* Those that `one` scored. */
};

/* The ratings average 0. `error` is half the width of a 95% interval. */
struct rating {
    double elo, error;
};

/* Fills a rating for each of at least two entrants. Even a perfect score gets a finite one. */
void elo_fit(const struct encounter *encounters, size_t count, size_t entrants,
             struct rating *ratings);

#endif
