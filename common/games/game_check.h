/* Finds the mistakes in a game's table that would break a server or its clients. A program checks
 * the games once, before it uses any.
 *
 * Beside reading the fields, it plays some seeded games. That finds a rule that is often wrong, and
 * proves nothing of a rare position. */
#ifndef MEADOW_GAME_CHECK_H
#define MEADOW_GAME_CHECK_H

#include "game.h"

/* On failure `error` has "bad_game", and a message that names the game and the field. */
bool game_check(const struct game *game, struct game_error *error);
/* Checks each of `games`, and that no two share a name. */
bool game_check_all(const struct game *const *games, size_t count, struct game_error *error);
/* The same, for those of game_list.h. */
bool game_check_list(struct game_error *error);

#endif
