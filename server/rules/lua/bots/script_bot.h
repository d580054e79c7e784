/* Bot players for any Lua game. They know a game only by trying its moves.
 *
 * Make a job on the thread that owns the match, and run it on any other. A job shares nothing with
 * the match or its rules, which may change or be freed meanwhile, and runs its own interpreter. It
 * is never given the seed, so it rolls dice of its own, and it looks at a hidden state only after
 * `guess` has dealt that again. */
#ifndef MEADOW_SCRIPT_BOT_H
#define MEADOW_SCRIPT_BOT_H

#include "ai.h"
#include "script_match.h"

/* True for a hidden game without `guess`. Tell the players so. */
bool script_bots_play_at_random(const struct script_rules *rules);

struct script_bot_job;

/* `seat` must have a move. `seed` must have nothing to do with the match's. */
struct script_bot_job *script_bot_job_new(const struct script_match *match,
                                          const struct script_position *position, int seat,
                                          enum ai_level level, uint64_t seed);
void script_bot_job_free(struct script_bot_job *job);

/* Returns one of the seat's moves, which lasts as long as the job. It avoids one that it has seen
 * the rules fail on, but the move may still be refused: try again with another seed.
 *
 * It plans for `budget_ms` by counting steps, so with no `out_of_time` the move depends only on the
 * arguments. `out_of_time` is the real deadline. It is asked every few microseconds, even inside
 * the rules' own loops. */
const char *script_bot_choose(struct script_bot_job *job, uint32_t budget_ms,
                              ai_out_of_time *out_of_time, void *context);

#endif
