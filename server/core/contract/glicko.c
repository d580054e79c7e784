#include "glicko.h"

#include <math.h>

static const double SCALE = 173.7178, TAU = 0.5, TOLERANCE = 1e-6, FIRST_VOLATILITY = 0.06;
static const double MIN_RATING = 100, MAX_RATING = 9999, MIN_DEVIATION = 1;
/* With one game to a period, volatility creeps up without end, and at last runs away. */
static const double MIN_VOLATILITY = 0.01, MAX_VOLATILITY = 0.1;
/* A result that was certain, to the precision of a double, would otherwise divide by zero. */
static const double MIN_INFORMATION = 1e-12;

struct glicko glicko_newcomer(void) {
    return (struct glicko){GLICKO_FIRST_RATING, GLICKO_FIRST_DEVIATION, FIRST_VOLATILITY};
}

static double bound(double value, double min, double max, double if_not_a_number) {
    return isnan(value) ? if_not_a_number : fmin(fmax(value, min), max);
}

static struct glicko bounded(struct glicko player) {
    return (struct glicko){
        bound(player.rating, MIN_RATING, MAX_RATING, GLICKO_FIRST_RATING),
        bound(player.deviation, MIN_DEVIATION, GLICKO_FIRST_DEVIATION, GLICKO_FIRST_DEVIATION),
        bound(player.volatility, MIN_VOLATILITY, MAX_VOLATILITY, FIRST_VOLATILITY)};
}

struct glicko glicko_rest(struct glicko player, double periods) {
    player = bounded(player);
    double drift = player.volatility * SCALE * sqrt(fmax(periods, 0));
    player.deviation = fmin(hypot(player.deviation, drift), GLICKO_FIRST_DEVIATION);
    return player;
}

/* The function whose root is the logarithm of the new volatility squared. */
struct volatility_equation {
    double improvement_squared, spread, old_root;
};

static double evaluate(const struct volatility_equation *equation, double x) {
    double total = equation->spread + exp(x);
    return exp(x) * (equation->improvement_squared - total) / (2 * total * total) -
           (x - equation->old_root) / (TAU * TAU);
}

/* The Illinois method, as the paper prescribes. */
static double solve(const struct volatility_equation *equation) {
    double a = equation->old_root, b = a - TAU;
    if (equation->improvement_squared > equation->spread)
        b = log(equation->improvement_squared - equation->spread);
    else
        while (evaluate(equation, b) < 0) b -= TAU;
    double at_a = evaluate(equation, a), at_b = evaluate(equation, b);
    while (fabs(b - a) > TOLERANCE) {
        double c = a + (a - b) * at_a / (at_b - at_a), at_c = evaluate(equation, c);
        if (at_c * at_b <= 0)
            a = b, at_a = at_b;
        else
            at_a /= 2;
        b = c, at_b = at_c;
    }
    return a;
}

struct glicko glicko_update(struct glicko player, const struct glicko_game *games, size_t count) {
    double information = 0, surprise = 0;
    for (size_t i = 0; i < count; i++) {
        double doubt = games[i].opponent.deviation / SCALE;
        double weight = 1 / sqrt(1 + 3 * doubt * doubt / (M_PI * M_PI));
        double lead = (player.rating - games[i].opponent.rating) / SCALE;
        double expected = 1 / (1 + exp(-weight * lead));
        information += weight * weight * expected * (1 - expected);
        surprise += weight * (games[i].score - expected);
    }
    information = fmax(information, MIN_INFORMATION);
    double doubt_squared = pow(player.deviation / SCALE, 2);
    struct volatility_equation equation = {pow(surprise / information, 2),
                                           doubt_squared + 1 / information,
                                           2 * log(player.volatility)};
    double volatility = fmin(exp(solve(&equation) / 2), MAX_VOLATILITY);
    doubt_squared = 1 / (1 / (doubt_squared + volatility * volatility) + information);
    return bounded((struct glicko){player.rating + SCALE * doubt_squared * surprise,
                                   SCALE * sqrt(doubt_squared), volatility});
}
