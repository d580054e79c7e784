/* Checks a Lua game's record against its rules. */
#ifndef MEADOW_SCRIPT_REPLAY_H
#define MEADOW_SCRIPT_REPLAY_H

#include "live_match.h"
#include "record.h"

struct script_replay {
    struct script_engine *engine;
    const struct script_rules *rules;
    /* Optional. Called after the start, with SCRIPT_EVERYONE as `mover`, and after each move. The
     * news has no views. */
    void (*on_step)(void *context, const struct live_match *live, const struct match_news *news,
                    int mover);
    void *context;
};

/* Takes any record. Checks its form and both its hashes, plays its moves with the dice of its seed,
 * and checks its result. */
bool script_replay_record(const struct script_replay *replay, const Meadow__GameRecord *record,
                          struct record_fault *fault);

#endif
