#include "levels.h"

#include "random.h"
#include "script_bot.h"
#include "support.h"

enum { MAX_THOUGHT_MS = 500 };

bool levels_start(struct levels *levels, const struct league *league, const struct fixture *fixture,
                  const uint8_t dice_seed[DICE_SEED_BYTES]) {
    *levels = (struct levels){
        .league = league,
        .has_copy = league->rules && (fixture->seats[0]->level || fixture->seats[1]->level),
        .copy.match = league->match,
        .random = (uint64_t)league->seed << 32 | fixture->number,
    };
    memcpy(levels->copy.match.seed, dice_seed, DICE_SEED_BYTES);
    return !levels->has_copy || live_match_start(league->engine, &levels->copy, &levels->news);
}

bool levels_follow(struct levels *levels, int seat, const char *move) {
    return !levels->has_copy || live_match_move(levels->league->engine, &levels->copy, seat, move,
                                                strlen(move), &levels->news) == LIVE_MOVE_PLAYED;
}

char *levels_choose(struct levels *levels, const char *level, const meadow_room *room) {
    char *move = NULL;
    uint64_t seed = random_next(&levels->random);
    if (!levels->has_copy) {
        lib_set_text(&move, meadow_board_suggest(meadow_room_board(room), level, seed));
        return move;
    }
    enum ai_level strength = AI_EASY;
    ai_level_parse(level, strlen(level), &strength);
    uint32_t budget_ms = levels->league->move_ms / 2 + 1;
    if (budget_ms > MAX_THOUGHT_MS) budget_ms = MAX_THOUGHT_MS;
    struct script_bot_job *job = script_bot_job_new(&levels->copy.match, &levels->copy.position,
                                                    meadow_room_my_seat(room), strength, seed);
    lib_set_text(&move, script_bot_choose(job, budget_ms, NULL, NULL));
    script_bot_job_free(job);
    return move;
}

void levels_free(struct levels *levels) {
    live_match_free(&levels->copy);
    match_news_free(&levels->news);
}
