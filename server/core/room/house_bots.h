/* The server's own players. They think outside the core, a few at a time, and one at a time for
 * each account. */
#ifndef MEADOW_HOUSE_BOTS_H
#define MEADOW_HOUSE_BOTS_H

#include "rooms.h"

void house_bots_start_thinking(struct core *core);
/* Plays the move, unless the game has gone on without it. */
void house_bot_play(struct core *core, const struct thought *thought, const char *move);

#endif
