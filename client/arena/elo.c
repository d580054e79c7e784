/* A Bradley-Terry fit by Newton's method, with a sandwich estimate of its variance. Strengths are
 * log odds until the end. */
#include "elo.h"

#include "buffer.h"

#include <math.h>
#include <stdlib.h>

/* Each entrant is given this many drawn games, spread over the others. */
static const double PRIOR_DRAWS = 0.5;
/* A spread is measured badly from few games, so it leans on a wider estimate by this much variance.
 * An even game has 0.25. */
static const double LEAGUE_LEANING = 2, PAIR_LEANING = 4;
static const double Z_95 = 1.96, CLOSE_ENOUGH = 1e-7, LONGEST_STEP = 1;
enum { MAX_STEPS = 200 };

struct pair {
    double games, points;
    double squares, variance; /* Of its encounters' residuals: as seen, and if games were coins. */
};

/* Each matrix has a row and a column for each entrant. Only pairs with i < j are used. */
struct fit {
    size_t size;
    struct pair *pairs;
    double *strengths, *inverse;
};

static double chance(const struct fit *fit, size_t i, size_t j) {
    return 1 / (1 + exp(fit->strengths[j] - fit->strengths[i]));
}

static double games_with_prior(const struct fit *fit, size_t i, size_t j) {
    return fit->pairs[i * fit->size + j].games + PRIOR_DRAWS / (double)(fit->size - 1);
}

/* Gauss-Jordan. The matrix is positive definite, so it needs no pivoting. */
static void invert(double *matrix, size_t size) {
    for (size_t k = 0; k < size; k++) {
        double *pivot_row = matrix + k * size, pivot = pivot_row[k];
        pivot_row[k] = 1;
        for (size_t j = 0; j < size; j++) pivot_row[j] /= pivot;
        for (double *row = matrix; row < matrix + size * size; row += size) {
            if (row == pivot_row) continue;
            double factor = row[k];
            row[k] = 0;
            for (size_t j = 0; j < size; j++) row[j] -= factor * pivot_row[j];
        }
    }
}

/* Returns the longest change. Adding 1 to every cell of the information holds the average at 0. */
static double step(struct fit *fit) {
    size_t size = fit->size;
    double *slope = allocate(2 * size * sizeof *slope), *change = slope + size, longest = 0;
    for (size_t i = 0; i < size * size; i++) fit->inverse[i] = 1;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i + 1; j < size; j++) {
            const struct pair *pair = &fit->pairs[i * size + j];
            double games = games_with_prior(fit, i, j), p = chance(fit, i, j);
            double surplus = pair->points + (games - pair->games) / 2 - games * p;
            double weight = games * p * (1 - p);
            slope[i] += surplus;
            slope[j] -= surplus;
            fit->inverse[i * size + i] += weight;
            fit->inverse[j * size + j] += weight;
            fit->inverse[i * size + j] -= weight;
            fit->inverse[j * size + i] -= weight;
        }
    }
    invert(fit->inverse, size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) change[i] += fit->inverse[i * size + j] * slope[j];
        longest = fmax(longest, fabs(change[i]));
    }
    for (size_t i = 0; i < size; i++)
        fit->strengths[i] += change[i] / fmax(1, longest / LONGEST_STEP);
    free(slope);
    return longest;
}

/* The same encounter, with the lower of the two first. */
static struct encounter in_order(struct encounter met) {
    if (met.one < met.other) return met;
    return (struct encounter){met.other, met.one, met.games, met.games - met.points};
}

/* Returns how results scatter in the whole league, where 1 is as much as coins would. Draws and
 * lopsided starts make it less. */
static double measure_spread(struct fit *fit, const struct encounter *encounters, size_t count) {
    /* The fit has used up some of the scatter. */
    double left = count >= fit->size ? 1 - (double)(fit->size - 1) / (double)count : 0;
    double squares = LEAGUE_LEANING, variance = LEAGUE_LEANING;
    for (size_t i = 0; i < count; i++) {
        struct encounter met = in_order(encounters[i]);
        struct pair *pair = &fit->pairs[met.one * fit->size + met.other];
        double p = chance(fit, met.one, met.other), residual = met.points - met.games * p;
        pair->squares += residual * residual;
        pair->variance += left * met.games * p * (1 - p);
        squares += residual * residual;
        variance += left * met.games * p * (1 - p);
    }
    return squares / variance;
}

static void rate(const struct fit *fit, double spread, struct rating *ratings) {
    size_t size = fit->size;
    double elo_per_unit = 400 / log(10);
    for (size_t k = 0; k < size; k++) {
        double variance = 0;
        for (size_t i = 0; i < size; i++) {
            for (size_t j = i + 1; j < size; j++) {
                const struct pair *pair = &fit->pairs[i * size + j];
                double own =
                    (pair->squares + PAIR_LEANING * spread) / (pair->variance + PAIR_LEANING);
                double p = chance(fit, i, j);
                double pull = fit->inverse[k * size + i] - fit->inverse[k * size + j];
                variance += own * games_with_prior(fit, i, j) * p * (1 - p) * pull * pull;
            }
        }
        ratings[k] =
            (struct rating){elo_per_unit * fit->strengths[k], elo_per_unit * Z_95 * sqrt(variance)};
    }
}

void elo_fit(const struct encounter *encounters, size_t count, size_t entrants,
             struct rating *ratings) {
    struct fit fit = {entrants, allocate(entrants * entrants * sizeof *fit.pairs),
                      allocate(entrants * sizeof *fit.strengths),
                      allocate(entrants * entrants * sizeof *fit.inverse)};
    for (size_t i = 0; i < count; i++) {
        struct encounter met = in_order(encounters[i]);
        fit.pairs[met.one * entrants + met.other].games += met.games;
        fit.pairs[met.one * entrants + met.other].points += met.points;
    }
    for (int steps = 0; steps < MAX_STEPS && step(&fit) > CLOSE_ENOUGH; steps++) continue;
    rate(&fit, measure_spread(&fit, encounters, count), ratings);
    free(fit.pairs);
    free(fit.strengths);
    free(fit.inverse);
}
