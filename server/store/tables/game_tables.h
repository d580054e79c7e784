/* Finished games, and the standings that they add up to. */
#ifndef MEADOW_GAME_TABLES_H
#define MEADOW_GAME_TABLES_H

#include "work.h"

void table_finish_game(struct work *work, struct finished_game *finished);
void table_profile(struct work *work, struct op *op);
void table_list_games(struct work *work, struct op *op);
void table_get_game(struct work *work, struct op *op);
void table_leaderboard(struct work *work, struct op *op);

#endif
