/* No clock starts on someone who is busy in another timed game. Accounts that are labelled as bots
 * play many at once, and are left alone. */
#ifndef MEADOW_LAPSES_H
#define MEADOW_LAPSES_H

#include "room.h"

/* Call when a timed game has begun. Tells the other nodes too. */
void lapses_note_game(struct core *core, const struct room *room);
/* Withdraws, on all their devices, whatever the player has waiting here that would start a clock.
 */
void lapses_note_busy(struct core *core, const char *name);

#endif
