/* Plays one bot level against another, for the tests and the bot_match program. */
#ifndef MEADOW_MATCH_H
#define MEADOW_MATCH_H

#include "ai.h"
#include "random.h"

#include <time.h>

struct match {
    const struct game *game;
    enum ai_level level, rival;
    int games;
    uint64_t seed;
    int time_checks; /* How often a search may ask for more time, or 0 for no limit. */
    /* Results and processor time, all for `level`. */
    int wins, draws, losses, moves;
    double total_ms, longest_ms;
};

static inline bool match_out_of_time(void *checks_left) {
    return --*(int *)checks_left <= 0;
}

static inline void match_play_game(struct match *match, int seat) {
    struct game_options options;
    struct game_state state;
    game_options_preset(match->game, &options);
    game_start(match->game, &options, &state);
    while (!state.reason) {
        if (game_play(match->game, &state, GAME_NO_PLAYER, GAME_TICK, NULL)) continue;
        bool ours = state.turn == seat;
        int checks_left = match->time_checks;
        clock_t began = clock();
        game_move move = ai_choose(match->game, &state, state.turn,
                                   ours ? match->level : match->rival, random_next(&match->seed),
                                   checks_left ? match_out_of_time : NULL, &checks_left);
        double spent_ms = ours ? 1000.0 * (double)(clock() - began) / CLOCKS_PER_SEC : 0;
        match->moves += ours;
        match->total_ms += spent_ms;
        if (spent_ms > match->longest_ms) match->longest_ms = spent_ms;
        if (!game_play(match->game, &state, state.turn, move, NULL)) __builtin_trap();
    }
    if (state.winner == GAME_NO_PLAYER)
        match->draws++;
    else if (state.winner == seat)
        match->wins++;
    else
        match->losses++;
}

/* Alternates seats, and returns the percentage of the points that `level` took. */
static inline double match_play(struct match *match) {
    for (int i = 0; i < match->games; i++) match_play_game(match, i % 2);
    return (100.0 * match->wins + 50.0 * match->draws) / match->games;
}

#endif
