/* Keeps a game's time, and says when it next changes by itself. timeouts.h makes that change. */
#ifndef MEADOW_CLOCKS_H
#define MEADOW_CLOCKS_H

#include "room.h"

bool room_is_timed_play(const struct room *room);
bool clock_is_running(const struct room *room);
uint32_t clock_left_ms(const struct core *core, const struct room *room, int player);
/* By the move time, or the limit for a first move. 0 if neither applies. */
uint32_t clock_move_left_ms(const struct core *core, const struct room *room);
/* Charges the turn to its player, and adds the increment if a move ended it. */
void clock_stop(struct core *core, struct room *room, bool moved);
/* Puts the clocks back to the last move, until both players are present or have had time to be. */
void clocks_hold(struct core *core, struct room *room);
/* Call before a seat is taken from its member. A player can be back before anyone knows that their
 * node has died, and is given back the time since it fell silent. */
void clocks_note_takeover(struct core *core, struct room *room, const struct seat *seat);
/* Call when an empty seat's player has come, before publishing. */
void clocks_note_presence(struct core *core, struct room *room, const struct seat *seat);

/* Whether the room must be in memory even with no one there. */
bool room_is_awake(const struct room *room);
bool room_is_ticking(const struct room *room);
/* When the clock or the move time runs out, when a first move is too late, when a seat has been
 * away too long, and when anything is next due. */
uint64_t clocks_flag_due_ms(const struct core *core, const struct room *room);
uint64_t clocks_abort_due_ms(const struct core *core, const struct room *room);
uint64_t clocks_forfeit_due_ms(const struct core *core, const struct room *room, size_t seat);
uint64_t clocks_due_ms(const struct core *core, const struct room *room);

#endif
