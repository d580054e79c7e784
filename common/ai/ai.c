#include "ai.h"

#include "ai_search.h"
#include "random.h"
#include "text.h"

#include <assert.h>

enum {
    /* Limits on work, in moves tried. Solving Graze from its start takes well under the first. */
    SOLVE_WORK = 2000000,
    SEARCH_WORK = 600000,
    SOLVABLE_PLIES = 20,
    GLANCE_DEPTH = 4,
};

struct choices {
    game_move moves[GAME_MAX_LEGAL];
    size_t count;
};

static const char *const level_names[AI_LEVEL_COUNT] = {"easy", "normal", "hard"};

const char *ai_level_name(enum ai_level level) {
    assert(level < AI_LEVEL_COUNT);
    return level_names[level];
}

bool ai_level_parse(const char *text, size_t length, enum ai_level *level) {
    for (enum ai_level each = AI_EASY; each < AI_LEVEL_COUNT; each++) {
        if (!text_matches(level_names[each], text, length)) continue;
        *level = each;
        return true;
    }
    return false;
}

static void shuffle(struct choices *choices, uint64_t *seed) {
    for (size_t i = choices->count; i > 1; i--) {
        size_t other = random_below(seed, (uint32_t)i);
        game_move move = choices->moves[i - 1];
        choices->moves[i - 1] = choices->moves[other];
        choices->moves[other] = move;
    }
}

/* What `player` has scored at the end if every later move is the first legal one. */
static int harvest(const struct game *game, struct game_state state, int player, game_move move) {
    game_move moves[GAME_MAX_LEGAL];
    ai_play(game, &state, player, move);
    while (game_legal(game, &state, moves)) ai_play(game, &state, player, moves[0]);
    return state.scores[player];
}

/* With no one to beat, any move that scores will do, and best one unlike the last. */
static game_move choose_pastime(const struct game *game, const struct game_state *state, int player,
                                const struct choices *choices) {
    game_move best = choices->moves[0];
    int best_value = -AI_INFINITY;
    for (size_t i = 0; i < choices->count; i++) {
        game_move move = choices->moves[i];
        int value = 2 * harvest(game, *state, player, move) - (state->ply && move == state->last);
        if (value <= best_value) continue;
        best_value = value;
        best = move;
    }
    return best;
}

static bool is_solvable(const struct game *game) {
    return !game->open_seats && game->max_plies <= SOLVABLE_PLIES;
}

static enum ai_value solve(struct ai_search *search, const struct game_state *state) {
    int value = ai_search_value(search, state, search->game->max_plies - state->ply, -1, 1);
    return search->stopped ? AI_UNKNOWN : value < 0 ? AI_LOSS : value == 0 ? AI_DRAW : AI_WIN;
}

static void put_first(struct choices *choices, size_t index) {
    game_move move = choices->moves[index];
    choices->moves[index] = choices->moves[0];
    choices->moves[0] = move;
}

/* Brings a move of the best perfect value to the front. False if the search stops first. */
static bool find_perfect(struct ai_search *search, const struct game_state *state,
                         struct choices *choices) {
    enum ai_value best = AI_LOSS;
    for (size_t i = 0; i < choices->count && best != AI_WIN; i++) {
        struct game_state next = *state;
        ai_play(search->game, &next, search->player, choices->moves[i]);
        enum ai_value value = solve(search, &next);
        if (value == AI_UNKNOWN) return false;
        if (value <= best) continue;
        best = value;
        put_first(choices, i);
    }
    return true;
}

/* Searches ever deeper, keeping the best move so far at the front. Returns its value. */
static int deepen(struct ai_search *search, const struct game_state *state, struct choices *choices,
                  int max_depth) {
    int best = 0;
    for (int depth = 1; depth <= max_depth && !ai_is_decided(best); depth++) {
        best = -AI_INFINITY;
        for (size_t i = 0; i < choices->count; i++) {
            struct game_state next = *state;
            ai_play(search->game, &next, search->player, choices->moves[i]);
            int value = ai_search_value(search, &next, depth - 1, best, AI_INFINITY);
            if (search->stopped) return best;
            if (value <= best) continue;
            best = value;
            put_first(choices, i);
        }
    }
    return best;
}

static void think_hard(struct ai_search *search, const struct game_state *state,
                       struct choices *choices) {
    int depth = search->game->max_plies - state->ply;
    ai_search_remember(search);
    if (is_solvable(search->game)) {
        /* A short look first: it finds the quickest win, and a sound move in case time runs out. */
        int value = deepen(search, state, choices, GLANCE_DEPTH);
        search->work_left = SOLVE_WORK;
        if (ai_is_decided(value) || find_perfect(search, state, choices)) return;
        search->work_left = SEARCH_WORK;
        search->stopped = search->out_of_time && search->out_of_time(search->context);
    }
    deepen(search, state, choices, depth);
}

game_move ai_choose(const struct game *game, const struct game_state *state, int player,
                    enum ai_level level, uint64_t seed, ai_out_of_time *out_of_time,
                    void *context) {
    struct choices choices;
    choices.count = game_legal(game, state, choices.moves);
    assert(choices.count > 0);
    shuffle(&choices, &seed);
    if (game->open_seats) return choose_pastime(game, state, player, &choices);
    if (choices.count == 1) return choices.moves[0];

    struct ai_search search = {.game = game,
                               .player = player,
                               .work_left = SEARCH_WORK,
                               .out_of_time = out_of_time,
                               .context = context};
    if (level == AI_HARD)
        think_hard(&search, state, &choices);
    else if (level == AI_NORMAL)
        deepen(&search, state, &choices, 2);
    else if (random_below(&seed, 2))
        deepen(&search, state, &choices, 1);
    ai_search_forget(&search);
    return choices.moves[0];
}

enum ai_value ai_solve(const struct game *game, const struct game_state *state, int player) {
    if (!is_solvable(game)) return AI_UNKNOWN;
    struct ai_search search = {.game = game, .player = player, .work_left = SOLVE_WORK};
    struct game_state settled = *state;
    if (settled.ticking) ai_play(game, &settled, GAME_NO_PLAYER, GAME_TICK);
    ai_search_remember(&search);
    enum ai_value value = solve(&search, &settled);
    ai_search_forget(&search);
    return value;
}

const char *ai_mistake(const struct game *game, const struct game_state *before,
                       const struct game_state *after) {
    if (before->ticking) return NULL;
    enum ai_value had = ai_solve(game, before, before->turn);
    if (had < AI_DRAW) return NULL;
    enum ai_value has = ai_solve(game, after, before->turn);
    if (has == AI_UNKNOWN || has >= had) return NULL;
    return had == AI_WIN ? "threw away a win" : "threw away a draw";
}
