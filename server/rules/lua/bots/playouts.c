#include "playouts.h"

#include "random.h"

/* With fewer playouts than this for each choice, luck decides. */
enum { PLAYOUTS_PER_CHOICE = 12 };

struct trials {
    struct search *search;
    uint64_t work_each;
    struct script_position dealt, positions[2];
    const struct script_position *start; /* The root, or a guess at it. */
    double start_lead;
    bool finished; /* Whether the last playout did. */
};

static struct trials trials_begin(struct search *search) {
    uint64_t playouts = PLAYOUTS_PER_CHOICE * search->choice_count;
    return (struct trials){.search = search, .work_each = search_work_left(search) / playouts};
}

static void trials_end(struct trials *trials) {
    script_position_free(&trials->dealt);
    script_position_free(&trials->positions[0]);
    script_position_free(&trials->positions[1]);
}

/* Makes up new dice, and new secrets. */
static bool deal(struct trials *trials) {
    struct search *search = trials->search;
    for (size_t i = 0; i < DICE_SEED_BYTES; i++)
        search->match.seed[i] = (uint8_t)random_next(&search->random);
    struct text_problem problem;
    trials->start = search->match.rules->lines[SCRIPT_GUESS] ? &trials->dealt : search->root;
    if (trials->start == &trials->dealt &&
        !script_guess(search->engine, &search->match, search->root, search->seat, &trials->dealt,
                      &problem))
        return false;
    trials->start_lead = search_lead(search, trials->start);
    return true;
}

/* The value of one random game after the choice. One that the rules fail on counts as lost. */
static double play_out(struct trials *trials, const struct choice *choice, uint64_t random) {
    struct search *search = trials->search;
    struct script_position *position = &trials->positions[0], *next = &trials->positions[1];
    uint64_t end = script_engine_work(search->engine) + trials->work_each;
    const char *text = search->root->moves[search->seat].list[choice->move];
    size_t move;
    trials->finished = false;
    if (!script_moves_find(&trials->start->moves[search->seat], text, &move) ||
        !search_play(search, trials->start, search->seat, move, position))
        return -1;

    while (!script_is_over(position) && script_engine_work(search->engine) < end) {
        int seat;
        script_position_pick(position, &random, &seat, &move);
        if (!search_play(search, position, seat, move, next)) break;
        struct script_position *spare = position;
        position = next;
        next = spare;
    }
    trials->finished = script_is_over(position);
    return trials->finished ? search_result(search, position)
                            : search_squash(search_lead(search, position) - trials->start_lead);
}

bool playouts_can_finish(struct search *search) {
    struct trials trials = trials_begin(search);
    if (deal(&trials)) play_out(&trials, &search->choices[0], random_next(&search->random));
    trials_end(&trials);
    return trials.finished;
}

/* Gives every choice one playout, all with the same luck so that it cancels out. A round that is
 * cut short counts for nothing. */
static bool play_round(struct trials *trials, double *values) {
    struct search *search = trials->search;
    uint64_t random = random_next(&search->random);
    if (!deal(trials)) return false;
    for (size_t i = 0; i < search->choice_count; i++) {
        values[i] = play_out(trials, &search->choices[i], random);
        if (search_is_spent(search)) return false;
    }
    for (size_t i = 0; i < search->choice_count; i++) search->choices[i].value += values[i];
    return true;
}

/* Equal choices keep their order, which qsort does not promise. */
static void sort_choices(struct search *search) {
    for (size_t i = 1; i < search->choice_count; i++) {
        struct choice choice = search->choices[i];
        size_t place = i;
        for (; place > 0 && search->choices[place - 1].value < choice.value; place--)
            search->choices[place] = search->choices[place - 1];
        search->choices[place] = choice;
    }
}

/* Sequential halving: each stage has an equal part of the work, and drops the worse half. */
void playouts_choose(struct search *search) {
    struct trials trials = trials_begin(search);
    double *values = allocate(search->choice_count * sizeof *values);
    for (size_t i = 0; i < search->choice_count; i++) search->choices[i].value = 0;
    uint64_t stages = 0;
    for (size_t count = search->choice_count; count > 1; count = (count + 1) / 2) stages++;

    for (bool going = true; going && stages > 0; stages--) {
        uint64_t for_later = search_work_left(search) / stages * (stages - 1);
        do going = play_round(&trials, values);
        while (going && search_work_left(search) > for_later);
        sort_choices(search);
        search->choice_count = (search->choice_count + 1) / 2;
    }
    free(values);
    trials_end(&trials);
}
