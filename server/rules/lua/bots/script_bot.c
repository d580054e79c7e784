#include "script_bot.h"

#include "lookahead.h"
#include "playouts.h"
#include "random.h"

#include <assert.h>

/* A little fewer than a present-day core makes. */
enum { STEPS_PER_MS = 60000 };

static const struct level {
    uint32_t max_ms;
    int depth;
} levels[AI_LEVEL_COUNT] = {
    [AI_EASY] = {10, 1},
    [AI_NORMAL] = {60, 2},
    [AI_HARD] = {500, LOOKAHEAD_MAX_DEPTH},
};

struct script_bot_job {
    struct script_rules *rules;
    struct script_match match;
    struct script_position position;
    int seat;
    enum ai_level level;
    uint64_t seed;
};

bool script_bots_play_at_random(const struct script_rules *rules) {
    return rules->hidden && !rules->lines[SCRIPT_GUESS];
}

struct script_bot_job *script_bot_job_new(const struct script_match *match,
                                          const struct script_position *position, int seat,
                                          enum ai_level level, uint64_t seed) {
    assert(position->moves[seat].count > 0);
    struct script_bot_job *job = allocate(sizeof *job);
    *job = (struct script_bot_job){.rules = script_rules_copy(match->rules),
                                   .match.players = match->players,
                                   .seat = seat,
                                   .level = level,
                                   .seed = seed};
    job->match.rules = job->rules;
    memcpy(job->match.options, match->options, sizeof match->options);
    script_position_copy(&job->position, position);
    return job;
}

void script_bot_job_free(struct script_bot_job *job) {
    script_rules_free(job->rules);
    script_position_free(&job->position);
    free(job);
}

/* In a random order, which settles ties and stands if there is no time to think. */
static void list_choices(struct search *search) {
    search->choice_count = search->root->moves[search->seat].count;
    search->choices = allocate(search->choice_count * sizeof *search->choices);
    for (size_t move = 0; move < search->choice_count; move++) {
        size_t place = random_below(&search->random, (uint32_t)move + 1);
        search->choices[move] = search->choices[place];
        search->choices[place].move = move;
    }
}

/* Scores can mislead, as early in Reversi, so playouts are trusted where they reach the end. Where
 * they do not, as in chess, looking ahead by the scores is all that there is. */
static void think(struct search *search, const struct level *level, uint32_t budget_ms) {
    uint64_t work =
        (uint64_t)STEPS_PER_MS * (budget_ms < level->max_ms ? budget_ms : level->max_ms);
    search->work_limit = work;
    if (!search->match.rules->lines[SCRIPT_GUESS]) {
        bool can_finish = playouts_can_finish(search);
        if (can_finish) search->work_limit = work / 3;
        if (!search->has_rolled && lookahead(search, level->depth, !can_finish)) return;
        if (!can_finish && !search->has_rolled) return;
        search->work_limit = work;
    }
    playouts_choose(search);
}

static bool give_up(void *context) {
    struct search *search = context;
    search_is_spent(search);
    return search->timed_out;
}

const char *script_bot_choose(struct script_bot_job *job, uint32_t budget_ms,
                              ai_out_of_time *out_of_time, void *context) {
    struct search search = {.match = job->match,
                            .root = &job->position,
                            .seat = job->seat,
                            .random = job->seed,
                            .out_of_time = out_of_time,
                            .context = context};
    list_choices(&search);
    bool is_careless = job->level == AI_EASY && random_below(&search.random, 2);
    if (search.choice_count > 1 && !is_careless && !script_bots_play_at_random(job->rules)) {
        search.engine = script_engine_new();
        script_engine_watch(search.engine, give_up, &search);
        think(&search, &levels[job->level], budget_ms);
        script_engine_free(search.engine);
    }
    size_t move = search.choices[0].move;
    free(search.choices);
    return job->position.moves[job->seat].list[move];
}
