/* What can be checked without a game's rules. */
#include "record_form.h"

#include "ranks.h"
#include "text.h"
#include "view.h"

#include <stdarg.h>

_Static_assert((int)RECORD_MAX_PLAYERS == VIEW_MAX_SEATS, "A record lists every seat");

bool record_fail(struct record_fault *fault, enum record_part part, size_t index,
                 const char *format, ...) {
    char raw[TEXT_CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    fault->part = part;
    fault->index = index;
    text_clean(fault->cause, sizeof fault->cause, raw, strlen(raw));
    return false;
}

bool record_check_history(const Meadow__GameRecord *record, size_t max_plies,
                          struct record_fault *fault) {
    const Meadow__History *history = record->history;
    if (!history) return true;
    bool has_clocks = record->clock && (record->clock->base_ms || record->clock->increment_ms);
    if (history->n_moves > max_plies)
        return record_fail(fault, RECORD_MOVE, 0, "No game has more than %zu moves", max_plies);
    if (history->n_movers != history->n_moves)
        return record_fail(fault, RECORD_MOVE, 0,
                           "The record does not name a player for each move");
    if (history->n_clocks_ms != (has_clocks ? history->n_moves : 0))
        return record_fail(fault, RECORD_MOVE, 0, "%s",
                           has_clocks ? "A game with a clock needs the time left after each move"
                                      : "The moves have times, but the game has no clock");
    for (size_t i = 0; i < history->n_moves; i++)
        if (history->movers[i] > record->n_players || (record->script && !history->movers[i]))
            return record_fail(fault, RECORD_MOVE, i, "Move %zu is by a player who is not listed",
                               i + 1);
    return true;
}

bool record_check_has_result(const Meadow__GameRecord *record, struct record_fault *fault) {
    if (!record->result) return record_fail(fault, RECORD_REASON, 0, "The record has no result");
    return record->result->winner <= record->n_players ||
           record_fail(fault, RECORD_REASON, 0, "The winner is a player who is not listed");
}

/* ---------------------------------------------------------------- Early ends */

static bool is_loss(const char *reason) {
    return strcmp(reason, "resigned") == 0 || strcmp(reason, "timeout") == 0 ||
           strcmp(reason, "illegal_move") == 0 || strcmp(reason, "crashed") == 0;
}

/* Whoever runs a program may keep its time, and give the game up for it. */
static bool has_noted_timeout(const Meadow__GameRecord *record) {
    for (size_t i = 0; record->incidents && i < record->incidents->n_list; i++)
        if (strcmp(record->incidents->list[i]->kind, "timeout") == 0) return true;
    return false;
}

/* Among three or more, losses end a game only once it has no two players left, or no person. */
static bool check_last_forfeit(const Meadow__GameRecord *record, struct record_fault *fault) {
    size_t staying = 0, people = 0;
    bool reason_found = false;
    for (size_t i = 0; i < record->n_players; i++) {
        const Meadow__Player *player = record->players[i];
        staying += !*player->forfeit;
        people += !*player->forfeit && !player->bot;
        reason_found |= strcmp(player->forfeit, record->result->reason) == 0;
    }
    if (!reason_found)
        return record_fail(fault, RECORD_REASON, 0, "No player has the forfeit \"%s\"",
                           record->result->reason);
    return staying < 2 || !people ||
           record_fail(fault, RECORD_REASON, 0, "%zu players are left, so the game is not over",
                       staying);
}

bool record_check_early_end(const Meadow__GameRecord *record, bool contest, uint32_t acting,
                            struct record_fault *fault) {
    const char *reason = record->result->reason;
    uint32_t winner = record->result->winner;
    bool fits, timeout = strcmp(reason, "timeout") == 0;
    if (strcmp(reason, "abandoned") == 0) {
        fits = contest || !winner;
    } else if (contest && strcmp(reason, "forfeit") == 0) {
        fits = record->n_players == 2;
    } else if (reason_ranks_no_one(reason) || (contest && strcmp(reason, "agreed") == 0)) {
        fits = !winner;
    } else if (contest && is_loss(reason)) {
        if (timeout && !record->clock && !has_noted_timeout(record))
            return record_fail(fault, RECORD_REASON, 0,
                               "A game with no clock cannot end by timeout");
        if (record->n_players > 2) return check_last_forfeit(record, fault);
        fits = record->n_players == 1 ? !winner
                                      : winner && (!timeout || acting & ~(1U << (winner - 1)));
    } else {
        return record_fail(fault, RECORD_REASON, 0,
                           "The reason is \"%.32s\", but the game is not over after its %zu moves",
                           reason, record->history ? record->history->n_moves : 0);
    }
    return fits || record_fail(fault, RECORD_WINNER, 0, "The winner does not fit the reason \"%s\"",
                               reason);
}

/* ---------------------------------------------------------------- Lua games */

static bool check_forfeits(const Meadow__GameRecord *record, struct record_fault *fault) {
    for (size_t i = 0; i < record->n_players; i++) {
        const char *forfeit = record->players[i]->forfeit;
        if (*forfeit && !is_loss(forfeit) && strcmp(forfeit, "abandoned") != 0)
            return record_fail(fault, RECORD_PLAYER, i, "\"%.32s\" is not a way to forfeit",
                               forfeit);
    }
    return true;
}

static bool check_ranks(const Meadow__GameRecord *record, struct record_fault *fault) {
    const Meadow__Result *result = record->result;
    /* A game that was called off has no order. */
    if (!result->n_ranks && !result->winner && reason_ranks_no_one(result->reason)) return true;
    if (result->n_ranks > record->n_players)
        return record_fail(fault, RECORD_WINNER, 0, "There are more ranks than players");
    uint8_t ranks[RECORD_MAX_PLAYERS];
    for (size_t i = 0; i < record->n_players; i++) {
        if (i >= result->n_ranks || !result->ranks[i] || result->ranks[i] > RECORD_MAX_PLAYERS)
            return record_fail(fault, RECORD_PLAYER, i, "Player %zu needs a rank, from 1 to %d",
                               i + 1, RECORD_MAX_PLAYERS);
        ranks[i] = (uint8_t)result->ranks[i];
    }
    return result->winner == ranks_winner(ranks, record->n_players) ||
           record_fail(fault, RECORD_WINNER, 0,
                       "The winner must be the one player ranked first, or else (none)");
}

bool record_check_form(const Meadow__GameRecord *record, struct record_fault *fault) {
    if (!record->script || record->script->rules_hash.len != RECORD_HASH_BYTES)
        return record_fail(fault, RECORD_GAME, 0, "The record has no hash of a Lua file");
    if (record->n_players < 1 || record->n_players > RECORD_MAX_PLAYERS)
        return record_fail(fault, RECORD_GAME, 0, "A game has from 1 to %d players, not %zu",
                           RECORD_MAX_PLAYERS, record->n_players);
    if (!record_check_has_result(record, fault)) return false;
    if (record->script->seed_hash.len != RECORD_HASH_BYTES ||
        record->result->seed.len != RECORD_SEED_BYTES)
        return record_fail(fault, RECORD_SEED, 0, "The record lacks its seed, or the seed's hash");
    const Meadow__History *history = record->history;
    if (history ? history->first_ply || history->n_moves != record->plies : record->plies)
        return record_fail(fault, RECORD_GAME, 0, "This is only one page of the record");
    return record_check_history(record, RECORD_MAX_PLIES, fault) && check_forfeits(record, fault) &&
           check_ranks(record, fault);
}
