#include "ai_search.h"

#include "buffer.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

enum { MEMORY_SLOTS = 1 << 16, WORK_BETWEEN_TIME_CHECKS = 2048 };

enum bound { AT_LEAST = 1, AT_MOST = 2, EXACT = AT_LEAST | AT_MOST };

struct ai_memory {
    uint64_t key;
    int32_t value;
    game_move best;
    uint8_t depth, bound;
};

void ai_search_remember(struct ai_search *search) {
    search->memory = allocate(MEMORY_SLOTS * sizeof *search->memory);
}

void ai_search_forget(struct ai_search *search) {
    free(search->memory);
    search->memory = NULL;
}

void ai_play(const struct game *game, struct game_state *state, int player, game_move move) {
    bool played = game_play(game, state, player, move, NULL);
    while (played && state->ticking && state->ply < game->max_plies)
        played = game_play(game, state, GAME_NO_PLAYER, GAME_TICK, NULL);
    if (!state->reason && (!played || state->ply >= game->max_plies)) {
        state->reason = "stuck";
        state->winner = GAME_NO_PLAYER;
    }
}

static void try_move(struct ai_search *search, const struct game_state *state, game_move move,
                     struct game_state *next) {
    *next = *state;
    ai_play(search->game, next, state->turn, move);
    bool ask = --search->work_left % WORK_BETWEEN_TIME_CHECKS == 0 && search->out_of_time;
    if (search->work_left <= 0 || (ask && search->out_of_time(search->context)))
        search->stopped = true;
}

static int judge(const struct ai_search *search, const struct game_state *state) {
    if (state->reason) {
        if (state->winner == GAME_NO_PLAYER) return 0;
        return state->winner == search->player ? AI_WON - state->ply : state->ply - AI_WON;
    }
    int rival = INT16_MIN;
    for (int player = 0; player < search->game->max_players; player++)
        if (player != search->player && state->scores[player] > rival)
            rival = state->scores[player];
    return state->scores[search->player] - rival;
}

/* Leaves out `last`, so that the same moves in another order meet. */
static uint64_t key_of(const struct game_state *state) {
    uint64_t words[GAME_RULES_BYTES / 8 + 2] = {(uint64_t)state->ply << 8 | (uint8_t)state->turn};
    memcpy((char *)words + 4, state->scores, sizeof state->scores);
    memcpy(words + 2, state->rules, sizeof state->rules);
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        key ^= words[i];
        key = random_next(&key);
    }
    return key;
}

/* Sorts the moves by how they look at once to their player. */
static void sort_moves(struct ai_search *search, const struct game_state *state, game_move *moves,
                       size_t count) {
    int sign = state->turn == search->player ? 1 : -1, values[GAME_MAX_LEGAL];
    for (size_t i = 0; i < count; i++) {
        struct game_state next;
        game_move move = moves[i];
        try_move(search, state, move, &next);
        int value = 2 * sign * judge(search, &next) + (move == search->refutations[state->ply]);
        size_t at = i;
        for (; at > 0 && values[at - 1] < value; at--) {
            values[at] = values[at - 1];
            moves[at] = moves[at - 1];
        }
        values[at] = value;
        moves[at] = move;
    }
}

static void promote(game_move *moves, size_t count, game_move move) {
    for (size_t i = 1; i < count; i++) {
        if (moves[i] != move) continue;
        memmove(moves + 1, moves, i * sizeof *moves);
        moves[0] = move;
        return;
    }
}

/* Tries `*best_move` first, if it is legal, and leaves the best there. */
static int best_reply(struct ai_search *search, const struct game_state *state, int depth,
                      int alpha, int beta, game_move *best_move) {
    game_move moves[GAME_MAX_LEGAL];
    size_t count = game_legal(search->game, state, moves);
    if (!count) return judge(search, state);
    if (depth > 1) sort_moves(search, state, moves, count);
    promote(moves, count, depth > 1 ? *best_move : search->refutations[state->ply]);
    bool maximising = state->turn == search->player;
    int best = maximising ? -AI_INFINITY : AI_INFINITY;
    for (size_t i = 0; i < count && alpha < beta && !search->stopped; i++) {
        struct game_state next;
        try_move(search, state, moves[i], &next);
        int value = ai_search_value(search, &next, depth - 1, alpha, beta);
        if (maximising ? value <= best : value >= best) continue;
        best = value;
        *best_move = moves[i];
        if (maximising && value > alpha) alpha = value;
        if (!maximising && value < beta) beta = value;
    }
    if (alpha >= beta) search->refutations[state->ply] = *best_move;
    return best;
}

int ai_search_value(struct ai_search *search, const struct game_state *state, int depth, int alpha,
                    int beta) {
    if (depth <= 0 || state->reason) return judge(search, state);
    game_move best = GAME_TICK; /* Stands for none, as it is never among the legal moves. */
    if (!search->memory) return best_reply(search, state, depth, alpha, beta, &best);

    uint64_t key = key_of(state);
    struct ai_memory *seen = &search->memory[key % MEMORY_SLOTS];
    if (seen->key == key) {
        bool settles = seen->bound == EXACT || (seen->bound == AT_LEAST && seen->value >= beta) ||
                       (seen->bound == AT_MOST && seen->value <= alpha);
        if (settles && seen->depth >= depth) return seen->value;
        best = seen->best;
    }
    int value = best_reply(search, state, depth, alpha, beta, &best);
    enum bound bound = value <= alpha ? AT_MOST : value >= beta ? AT_LEAST : EXACT;
    if (!search->stopped)
        *seen = (struct ai_memory){key, value, best, (uint8_t)depth, (uint8_t)bound};
    return value;
}
