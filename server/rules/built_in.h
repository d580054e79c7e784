/* The games that are written in C, each a `struct game`. They have no secrets and one mover. */
#ifndef MEADOW_BUILT_IN_H
#define MEADOW_BUILT_IN_H

#include "rules.h"

/* `players` is 0 for the least. */
bool built_in_choose(struct rules *rules, const struct game *game, Meadow__Option *const *options,
                     size_t option_count, uint32_t players, struct game_error *error);
Meadow__GameRules *built_in_describe(const struct game *game, struct arena *arena);

#endif
