#include "lookahead.h"

#include <math.h>

/* A result counts for a little less with each ply before it, so a bot wins soon and loses late. */
static const double delay_cost = 1e-3, sure = 0.9;

struct tree {
    struct search *search;
    bool uses_scores, stopped;
    bool was_cut; /* Some line was left before its end. */
    struct script_position path[LOOKAHEAD_MAX_DEPTH];
    /* At each height, the move that last refuted a line. It often refutes the next one too. */
    char refutations[LOOKAHEAD_MAX_DEPTH][VIEW_MAX_MOVE_BYTES + 1];
};

static double value_of(struct tree *tree, int height, int depth, double least, double most);

/* Plays into `path[height]`. NAN for a move that the rules fail on. */
static double value_after(struct tree *tree, const struct script_position *from, int seat,
                          size_t move, int height, int depth, double least, double most) {
    struct search *search = tree->search;
    bool played = search_play(search, from, seat, move, &tree->path[height]);
    tree->stopped = search_is_spent(search) || search->has_rolled;
    return played && !tree->stopped ? value_of(tree, height, depth, least, most) : NAN;
}

/* Where several can act, the bot is taken to move first, and to be answered. */
static int mover(const struct search *search, const struct script_position *position) {
    int seat = search->seat;
    while (position->moves[seat].count == 0) seat = (seat + 1) % search->match.players;
    return seat;
}

/* Of `path[height]`. It is exact only between `least` and `most`. */
static double value_of(struct tree *tree, int height, int depth, double least, double most) {
    const struct script_position *position = &tree->path[height];
    if (script_is_over(position))
        return search_result(tree->search, position) * (1 - delay_cost * height);
    if (height + 1 == depth) {
        tree->was_cut = true;
        return tree->uses_scores ? search_squash(search_lead(tree->search, position)) : 0;
    }

    int seat = mover(tree->search, position);
    const struct script_moves *moves = &position->moves[seat];
    size_t first;
    if (!script_moves_find(moves, tree->refutations[height], &first)) first = 0;
    double best = NAN; /* Which fmax and fmin pass over. */
    for (size_t i = 0; i < moves->count && !tree->stopped; i++) {
        size_t move = (first + i) % moves->count;
        double value = value_after(tree, position, seat, move, height + 1, depth, least, most);
        if (seat == tree->search->seat)
            least = fmax(least, best = fmax(best, value));
        else
            most = fmin(most, best = fmin(best, value));
        if (least < most) continue;
        memcpy(tree->refutations[height], moves->list[move], strlen(moves->list[move]) + 1);
        break;
    }
    return best;
}

static void move_to_front(struct choice *choices, size_t index) {
    struct choice choice = choices[index];
    memmove(choices + 1, choices, index * sizeof *choices);
    choices[0] = choice;
}

/* Returns the value of the best choice. */
static double look(struct tree *tree, int depth) {
    struct search *search = tree->search;
    double best = -INFINITY;
    for (size_t i = 0; i < search->choice_count; i++) {
        struct choice *choice = &search->choices[i];
        double value =
            value_after(tree, search->root, search->seat, choice->move, 0, depth, best, INFINITY);
        if (tree->stopped) break;
        choice->value = isnan(value) ? -1 : value;
        if (choice->value <= best) continue;
        best = choice->value;
        move_to_front(search->choices, i);
    }
    return best;
}

/* A value at the root is never too low, though all but the best may be too high. */
static void drop_sure_losses(struct search *search) {
    size_t kept = 0;
    for (size_t i = 0; i < search->choice_count; i++)
        if (search->choices[i].value > -sure) search->choices[kept++] = search->choices[i];
    if (kept) search->choice_count = kept;
}

bool lookahead(struct search *search, int max_depth, bool uses_scores) {
    struct tree tree = {.search = search, .uses_scores = uses_scores};
    bool solved = false;
    for (int depth = 1; depth <= max_depth && !solved && !tree.stopped; depth++) {
        tree.was_cut = false;
        double best = look(&tree, depth);
        solved = !tree.stopped && (!tree.was_cut || fabs(best) > sure);
        if (!solved) drop_sure_losses(search);
    }
    for (size_t i = 0; i < COUNT_OF(tree.path); i++) script_position_free(&tree.path[i]);
    return solved;
}
