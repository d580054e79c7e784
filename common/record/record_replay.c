#include "record_form.h"

static bool set_up(const Meadow__GameRecord *record, struct record_replay *replay) {
    struct record_fault *fault = &replay->fault;
    struct game_error cause;
    if (record->script)
        return record_fail(fault, RECORD_GAME, 0,
                           "%.32s is a Lua game: `meadow-game replay` checks it, given its rules",
                           record->game);
    const struct game *game = replay->game = game_find(record->game, strlen(record->game), &cause);
    if (!game) return record_fail(fault, RECORD_GAME, 0, "%s", cause.message);
    size_t fewest = game->open_seats ? 0 : game->min_players;
    if (record->n_players < fewest || record->n_players > game->max_players)
        return record_fail(fault, RECORD_GAME, 0, "The record lists too %s players for %s: %zu",
                           record->n_players < fewest ? "few" : "many", game->title,
                           record->n_players);
    game_options_preset(game, &replay->options);
    for (size_t i = 0; i < record->n_options; i++) {
        const Meadow__Option *option = record->options[i];
        if (!game_option_set(game, &replay->options, option->name, option->value, &cause))
            return record_fail(fault, RECORD_OPTION, i, "%s", cause.message);
    }
    game_start(game, &replay->options, &replay->states[0]);
    return true;
}

static bool play_moves(const Meadow__GameRecord *record, struct record_replay *replay) {
    const Meadow__History *history = record->history;
    if (!record_check_history(record, GAME_MAX_PLIES, &replay->fault)) return false;
    for (size_t i = 0; history && i < history->n_moves; i++) {
        struct game_state *state = &replay->states[i + 1];
        struct game_error cause;
        *state = replay->states[i];
        if (!game_play_wire(replay->game, state, history->moves[i], history->movers[i], &cause)) {
            bool out_of_turn = strcmp(cause.code, "not_your_turn") == 0;
            return record_fail(&replay->fault, RECORD_MOVE, i, "Move %zu cannot be played: %s",
                               i + 1, out_of_turn ? "It is out of turn" : cause.message);
        }
        replay->plies++;
    }
    return true;
}

static bool check_end_by_rules(const Meadow__Result *result, const struct game_state *end,
                               struct record_fault *fault) {
    if (strcmp(result->reason, end->reason) != 0)
        return record_fail(fault, RECORD_REASON, 0,
                           "The moves end the game for another reason: \"%s\"", end->reason);
    if (result->winner == (uint32_t)(end->winner + 1)) return true;
    if (end->winner == GAME_NO_PLAYER)
        return record_fail(fault, RECORD_WINNER, 0,
                           "The winner is wrong: by the moves there is none");
    return record_fail(fault, RECORD_WINNER, 0, "The winner is wrong: by the moves it is player %d",
                       end->winner + 1);
}

static bool check_result(const Meadow__GameRecord *record, struct record_replay *replay) {
    const struct game_state *end = &replay->states[replay->plies];
    if (!record_check_has_result(record, &replay->fault)) return false;
    if (end->reason) return check_end_by_rules(record->result, end, &replay->fault);
    uint32_t acting = end->turn == GAME_NO_PLAYER ? UINT32_MAX : 1U << end->turn;
    return record_check_early_end(record, !replay->game->open_seats, acting, &replay->fault);
}

static bool check_scores(const Meadow__GameRecord *record, struct record_replay *replay) {
    for (size_t i = 0; i < record->n_players; i++) {
        int score = replay->states[replay->plies].scores[i];
        if (record->players[i]->score != score)
            return record_fail(&replay->fault, RECORD_PLAYER, i,
                               "Player %zu has a score of %d, but the moves give %d", i + 1,
                               record->players[i]->score, score);
    }
    return true;
}

bool record_replay(const Meadow__GameRecord *record, struct record_replay *replay,
                   struct game_error *error) {
    replay->plies = 0;
    return (set_up(record, replay) && play_moves(record, replay) && check_result(record, replay) &&
            check_scores(record, replay)) ||
           game_fail(error, "bad_record", "%s", replay->fault.cause);
}
