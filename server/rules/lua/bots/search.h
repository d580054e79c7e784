/* What a bot's two ways of searching share: its choices, its budget, and judging a position. */
#ifndef MEADOW_BOT_SEARCH_H
#define MEADOW_BOT_SEARCH_H

#include "ai.h"
#include "script_game.h"

struct choice {
    size_t move;  /* A place in the seat's list at the root. */
    double value; /* The sum over its playouts. */
};

struct search {
    struct script_engine *engine;
    struct script_match match; /* With a seed of the bot's own. */
    const struct script_position *root;
    int seat;
    uint64_t random;

    struct choice *choices; /* The best so far comes first. */
    size_t choice_count;

    uint64_t work_limit; /* Of script_engine_work. */
    ai_out_of_time *out_of_time;
    void *context;
    bool timed_out;
    bool has_rolled; /* Some move that was tried used the dice. */
};

/* Whether the work or the time has run out. */
bool search_is_spent(struct search *search);
uint64_t search_work_left(const struct search *search);

/* False for a mistake in the rules, or when time runs out. */
bool search_play(struct search *search, const struct script_position *from, int seat, size_t move,
                 struct script_position *to);

/* Of a finished game: the part of the other seats that the bot beat, less the part that beat it.
 * That is 1 for a win and -1 for a loss. */
double search_result(const struct search *search, const struct script_position *position);
/* The bot's score less the best of the others', by its own view. 0 if that has no scores. */
double search_lead(struct search *search, const struct script_position *position);
/* Brings a lead of any size to between a loss and a win, keeping its order. */
double search_squash(double lead);

#endif
