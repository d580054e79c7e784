/* Tells on stderr how a league is going: each forfeit, and on a terminal one line that is written
 * over. Elsewhere each game gets a line. */
#ifndef MEADOW_PROGRESS_H
#define MEADOW_PROGRESS_H

#include "results.h"

struct progress {
    size_t total, played, played_before;
    int64_t began_ms;
    bool on_terminal;
    /* If the rest can be looked up, a terminal gets only each entrant's first forfeit. */
    bool is_brief, has_forfeited[MAX_ENTRANTS];
    const struct entrant *entrants;
};

struct progress progress_begin(const struct league *league, size_t played, bool keeps_records);
void progress_add(struct progress *progress, const struct fixture *fixture,
                  const struct outcome *outcome);
/* Makes way for other output. */
void progress_clear(const struct progress *progress);

#endif
