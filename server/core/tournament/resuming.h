/* Carrying on with a tournament that the store has handed over. */
#ifndef MEADOW_RESUMING_H
#define MEADOW_RESUMING_H

#include "tournament.h"

/* An op_done, for one that was loaded or made. */
void tournament_resume(struct core *core, struct op *op, void *unused);
/* Loads those that are in play, and not in memory. */
void tournaments_wake(struct core *core);

#endif
