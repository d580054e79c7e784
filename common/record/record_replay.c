#include "record.h"
#include "text.h"

#include <string.h>

#define BAD_RECORD "bad_record"

static void blame(struct record_replay *replay, enum record_part part, size_t index) {
    replay->fault = part;
    replay->fault_index = index;
}

static bool set_up(const Meadow__GameRecord *record, struct record_replay *replay,
                   struct game_error *error) {
    struct game_error cause;
    blame(replay, RECORD_GAME, 0);
    const struct game *game = replay->game = game_find(record->game, strlen(record->game), &cause);
    if (!game) return game_fail(error, BAD_RECORD, "%s", cause.message);
    size_t fewest = game->open_seats ? 0 : game->min_players;
    if (record->n_players < fewest || record->n_players > game->max_players)
        return game_fail(error, BAD_RECORD, "The record lists too %s players for %s: %zu",
                         record->n_players < fewest ? "few" : "many", game->title,
                         record->n_players);
    game_options_preset(game, &replay->options);
    for (size_t i = 0; i < record->n_options; i++) {
        const Meadow__Option *option = record->options[i];
        blame(replay, RECORD_OPTION, i);
        if (!game_option_set(game, &replay->options, option->name, option->value, &cause))
            return game_fail(error, BAD_RECORD, "%s", cause.message);
    }
    game_start(game, &replay->options, &replay->states[0]);
    return true;
}

static bool has_clocks(const Meadow__GameRecord *record) {
    return record->clock && (record->clock->base_ms || record->clock->increment_ms);
}

static bool play_moves(const Meadow__GameRecord *record, struct record_replay *replay,
                       struct game_error *error) {
    const Meadow__History *history = record->history;
    if (!history) return true;
    blame(replay, RECORD_MOVE, 0);
    if (history->n_moves > GAME_MAX_PLIES)
        return game_fail(error, BAD_RECORD, "No game has more than %d moves", GAME_MAX_PLIES);
    if (history->n_movers != history->n_moves)
        return game_fail(error, BAD_RECORD, "The record does not name a player for each move");
    if (history->n_clocks_ms != (has_clocks(record) ? history->n_moves : 0))
        return game_fail(error, BAD_RECORD, "%s",
                         has_clocks(record)
                             ? "A game with a clock needs the time left after each move"
                             : "The moves have times, but the game has no clock");
    for (size_t i = 0; i < history->n_moves; i++) {
        struct game_state *state = &replay->states[i + 1];
        struct game_error cause;
        *state = replay->states[i];
        blame(replay, RECORD_MOVE, i);
        if (history->movers[i] > record->n_players)
            return game_fail(error, BAD_RECORD, "Move %zu is by a player who is not listed", i + 1);
        if (!game_play_wire(replay->game, state, history->moves[i], history->movers[i], &cause)) {
            bool out_of_turn = strcmp(cause.code, "not_your_turn") == 0;
            return game_fail(error, BAD_RECORD, "Move %zu cannot be played: %s", i + 1,
                             out_of_turn ? "It is out of turn" : cause.message);
        }
        replay->plies++;
    }
    return true;
}

static bool check_end_by_rules(const Meadow__Result *result, const struct game_state *end,
                               struct record_replay *replay, struct game_error *error) {
    if (strcmp(result->reason, end->reason) != 0)
        return game_fail(error, BAD_RECORD, "The moves end the game for another reason: \"%s\"",
                         end->reason);
    blame(replay, RECORD_WINNER, 0);
    if (result->winner == (uint32_t)(end->winner + 1)) return true;
    if (end->winner == GAME_NO_PLAYER)
        return game_fail(error, BAD_RECORD, "The winner is wrong: by the moves there is none");
    return game_fail(error, BAD_RECORD, "The winner is wrong: by the moves it is player %d",
                     end->winner + 1);
}

static bool check_early_end(const Meadow__GameRecord *record, const struct game_state *end,
                            struct record_replay *replay, struct game_error *error) {
    const char *reason = record->result->reason;
    uint32_t winner = record->result->winner;
    bool contest = !replay->game->open_seats, fits;
    if (strcmp(reason, "abandoned") == 0) {
        fits = contest || !winner;
    } else if (strcmp(reason, "aborted") == 0 || (contest && strcmp(reason, "agreed") == 0)) {
        fits = !winner;
    } else if (contest && strcmp(reason, "resigned") == 0) {
        fits = winner != 0;
    } else if (contest && strcmp(reason, "timeout") == 0) {
        if (!record->clock)
            return game_fail(error, BAD_RECORD, "A game with no clock cannot end by timeout");
        fits = winner && winner != (uint32_t)(end->turn + 1);
    } else {
        char quote[TEXT_NAME_SIZE];
        return game_fail(error, BAD_RECORD,
                         "The reason is \"%s\", but the game is not over after its %zu moves",
                         text_clean(quote, sizeof quote, reason, strlen(reason)), replay->plies);
    }
    blame(replay, RECORD_WINNER, 0);
    return fits ||
           game_fail(error, BAD_RECORD, "The winner does not fit the reason \"%s\"", reason);
}

static bool check_result(const Meadow__GameRecord *record, struct record_replay *replay,
                         struct game_error *error) {
    const struct game_state *end = &replay->states[replay->plies];
    blame(replay, RECORD_REASON, 0);
    if (!record->result) return game_fail(error, BAD_RECORD, "The record has no result");
    if (record->result->winner > record->n_players)
        return game_fail(error, BAD_RECORD, "The winner is a player who is not listed");
    return end->reason ? check_end_by_rules(record->result, end, replay, error)
                       : check_early_end(record, end, replay, error);
}

static bool check_scores(const Meadow__GameRecord *record, struct record_replay *replay,
                         struct game_error *error) {
    for (size_t i = 0; i < record->n_players; i++) {
        int score = replay->states[replay->plies].scores[i];
        blame(replay, RECORD_PLAYER, i);
        if (record->players[i]->score != score)
            return game_fail(error, BAD_RECORD,
                             "Player %zu has a score of %d, but the moves give %d", i + 1,
                             record->players[i]->score, score);
    }
    return true;
}

bool record_replay(const Meadow__GameRecord *record, struct record_replay *replay,
                   struct game_error *error) {
    replay->plies = 0;
    return set_up(record, replay, error) && play_moves(record, replay, error) &&
           check_result(record, replay, error) && check_scores(record, replay, error);
}
