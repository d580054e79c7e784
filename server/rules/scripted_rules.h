/* The games that are written in Lua: their choices, and how they describe themselves. */
#ifndef MEADOW_SCRIPTED_RULES_H
#define MEADOW_SCRIPTED_RULES_H

#include "editions.h"
#include "rules.h"

/* `players` is 0 for the least. */
bool scripted_choose(struct rules *rules, struct edition *edition, Meadow__Option *const *options,
                     size_t option_count, uint32_t players, struct game_error *error);
Meadow__GameRules *scripted_describe(const struct edition *edition, struct arena *arena);

#endif
