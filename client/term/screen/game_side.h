/* What stands beside the board: the players, the moves and the chat. */
#ifndef MEADOW_GAME_SIDE_H
#define MEADOW_GAME_SIDE_H

#include "scenes.h"

unsigned side_time_style(int64_t left_ms);
void side_draw_room(struct screen *screen, struct area side);
void side_draw_replay(struct screen *screen, struct area side);

#endif
