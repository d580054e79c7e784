#include "script_replay.h"

#include "ranks.h"
#include "typed_move.h"
#include "view_writer.h"

_Static_assert((int)RECORD_MAX_PLIES == SCRIPT_MAX_PLIES &&
                   (int)RECORD_MAX_OPTIONS == SCRIPT_MAX_OPTIONS,
               "A record holds any game");
_Static_assert((int)RECORD_HASH_BYTES == SCRIPT_HASH_BYTES &&
                   (int)RECORD_HASH_BYTES == DICE_HASH_BYTES &&
                   (int)RECORD_SEED_BYTES == DICE_SEED_BYTES,
               "A record holds the hashes and the seed");

static bool check_hashes(const struct script_rules *rules, const Meadow__GameRecord *record,
                         struct record_fault *fault) {
    if (strcmp(record->game, rules->name) != 0)
        return record_fail(fault, RECORD_GAME, 0, "This is a game of %.32s, but the rules are %s",
                           record->game, rules->name);
    if (memcmp(record->script->rules_hash.data, rules->source.hash, SCRIPT_HASH_BYTES) != 0)
        return record_fail(fault, RECORD_RULES_HASH, 0,
                           "The game was played by another version of the rules file");
    uint8_t hash[DICE_HASH_BYTES];
    dice_hash_seed(record->result->seed.data, hash);
    return memcmp(hash, record->script->seed_hash.data, sizeof hash) == 0 ||
           record_fail(fault, RECORD_SEED, 0, "The seed is not the one that seed_hash promised");
}

static bool set_terms(struct script_match *match, const Meadow__GameRecord *record,
                      struct record_fault *fault) {
    struct text_problem problem;
    memcpy(match->seed, record->result->seed.data, sizeof match->seed);
    if (!script_match_set_players(match, (uint32_t)record->n_players, &problem))
        return record_fail(fault, RECORD_GAME, 0, "%s", problem.cause);
    for (size_t i = 0; i < record->n_options; i++) {
        const Meadow__Option *option = record->options[i];
        if (!script_match_set_option(match, option->name, option->value, &problem))
            return record_fail(fault, RECORD_OPTION, i, "%s", problem.cause);
    }
    return true;
}

static bool fail_in_rules(struct record_fault *fault, enum record_part part, size_t index,
                          const struct text_problem *problem) {
    return record_fail(fault, part, index, "The rules fail at their line %zu: %s", problem->line,
                       problem->cause);
}

/* Returns NULL after finding the move's place, or else why it cannot be played. */
static const char *find_move(const struct script_position *position, int seat, const char *move,
                             size_t *place) {
    const struct script_moves *moves = &position->moves[seat];
    if (script_is_over(position)) return "The game is over";
    if (!moves->count) return "It is out of turn";
    switch (typed_move_find(moves->list, moves->count, move, strlen(move), place)) {
    case TYPED_MOVE_FOUND:
        return NULL;
    case TYPED_MOVE_AMBIGUOUS:
        return "It fits several moves";
    default:
        return "It is not one of that player's moves";
    }
}

static bool play_moves(const struct script_replay *replay, const Meadow__GameRecord *record,
                       struct live_match *live, struct match_news *news,
                       struct record_fault *fault) {
    if (!live_match_restart(replay->engine, live, news))
        return fail_in_rules(fault, RECORD_GAME, 0, &news->problem);
    if (replay->on_step) replay->on_step(replay->context, live, news, SCRIPT_EVERYONE);
    for (size_t i = 0, place = 0; i < record->plies; i++) {
        int seat = (int)record->history->movers[i] - 1;
        const char *refusal = find_move(&live->position, seat, record->history->moves[i], &place);
        if (refusal)
            return record_fail(fault, RECORD_MOVE, i, "Move %zu cannot be played: %s", i + 1,
                               refusal);
        if (!live_match_replay(replay->engine, live, seat, live->position.moves[seat].list[place],
                               news))
            return fail_in_rules(fault, RECORD_MOVE, i, &news->problem);
        if (replay->on_step) replay->on_step(replay->context, live, news, seat);
    }
    return true;
}

/* `ranks` are as they stood before any forfeit. */
static bool check_ranks(const Meadow__GameRecord *record, uint8_t ranks[],
                        struct record_fault *fault) {
    uint32_t forfeits = 0;
    for (size_t i = 0; record->n_players > 2 && i < record->n_players; i++)
        if (*record->players[i]->forfeit) forfeits |= 1U << i;
    ranks_after_forfeits(ranks, record->n_players, forfeits);
    for (size_t i = 0; i < record->n_players; i++)
        if (i >= record->result->n_ranks || record->result->ranks[i] != ranks[i])
            return record_fail(fault, RECORD_PLAYER, i,
                               "The rank is wrong: by the moves, player %zu has rank %u", i + 1,
                               ranks[i]);
    return true;
}

static bool check_result(const Meadow__GameRecord *record, const struct script_position *end,
                         struct record_fault *fault) {
    struct script_result result = end->result;
    if (script_is_over(end)) {
        if (strcmp(record->result->reason, result.reason) != 0)
            return record_fail(fault, RECORD_REASON, 0,
                               "The moves end the game for another reason: \"%s\"", result.reason);
        return check_ranks(record, result.ranks, fault);
    }
    uint32_t acting = 0;
    for (size_t i = 0; i < record->n_players; i++)
        if (end->moves[i].count) acting |= 1U << i;
    if (!record_check_early_end(record, true, acting, fault)) return false;
    /* With one or two players, the winner has already said all that the ranks could. */
    if (record->n_players <= 2 || !record->result->n_ranks) return true;
    memset(result.ranks, 1, sizeof result.ranks);
    return check_ranks(record, result.ranks, fault);
}

static bool check_scores(const struct script_replay *replay, const Meadow__GameRecord *record,
                         const struct live_match *live, struct record_fault *fault) {
    struct script_match match = live->match;
    match.replaying = true;
    struct buffer view = {0};
    struct text_problem problem;
    int32_t scores[SCRIPT_MAX_PLAYERS];
    bool drawn =
        script_view(replay->engine, &match, &live->position, SCRIPT_EVERYONE, &view, &problem);
    if (drawn) view_find_scores(&view, scores);
    buffer_free(&view);
    if (!drawn) return fail_in_rules(fault, RECORD_GAME, 0, &problem);
    for (size_t i = 0; i < record->n_players; i++)
        if (record->players[i]->score != scores[i])
            return record_fail(fault, RECORD_PLAYER, i,
                               "Player %zu has a score of %d, but the moves give %d", i + 1,
                               record->players[i]->score, scores[i]);
    return true;
}

bool script_replay_record(const struct script_replay *replay, const Meadow__GameRecord *record,
                          struct record_fault *fault) {
    if (!record->script)
        return record_fail(fault, RECORD_GAME, 0,
                           "%.32s is a built-in game: `meadow replay` reads this", record->game);
    struct live_match live = {.match = script_match_preset(replay->rules)};
    struct match_news news = {0};
    bool sound =
        record_check_form(record, fault) && check_hashes(replay->rules, record, fault) &&
        set_terms(&live.match, record, fault) && play_moves(replay, record, &live, &news, fault) &&
        check_result(record, &live.position, fault) && check_scores(replay, record, &live, fault);
    live_match_free(&live);
    match_news_free(&news);
    return sound;
}
