/* A tournament from its stored rows. */
#ifndef MEADOW_TOURNAMENT_STORAGE_H
#define MEADOW_TOURNAMENT_STORAGE_H

#include "tournament.h"

/* NULL if the rows do not add up. */
struct tournament *tournament_decode(const struct op_tournament *loaded);
void tournament_free(struct tournament *tournament);

#endif
