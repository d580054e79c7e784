/* Turns the protocol's options and moves into calls on the rules, for the server, mirrors and
 * records alike. `error` may be NULL. */
#ifndef MEADOW_GAME_WIRE_H
#define MEADOW_GAME_WIRE_H

#include "arena.h"
#include "game.h"
#include "meadow.pb-c.h"

/* Starts from the presets and sets each listed option. Fails as game_option_set does. */
bool game_options_from_wire(const struct game *game, Meadow__Option *const *list, size_t count,
                            struct game_options *options, struct game_error *error);
/* Lists every option that has a value, presets included, and returns how many there are. */
size_t game_options_to_wire(struct arena *arena, const struct game *game,
                            const struct game_options *options, Meadow__Option ***list);

/* Plays a move and player as History and Moved give them: the player counts from 1, and player 0
 * with an empty move is a tick. Fails as game_parse_move and game_play do. */
bool game_play_wire(const struct game *game, struct game_state *state, const char *move,
                    uint32_t player, struct game_error *error);

#endif
