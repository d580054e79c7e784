/* A built-in game's position as a View, for clients that have no rules. */
#ifndef MEADOW_GRID_VIEW_H
#define MEADOW_GRID_VIEW_H

#include "arena.h"
#include "game.h"

struct bytes grid_view_encode(const struct game *game, const struct game_state *state,
                              struct arena *arena);

#endif
