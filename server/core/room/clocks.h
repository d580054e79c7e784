/* Keeps a game's time, and says when it next changes by itself. timeouts.h makes that change. */
#ifndef MEADOW_CLOCKS_H
#define MEADOW_CLOCKS_H

#include "room.h"

bool room_is_timed_play(const struct room *room);
bool clock_is_running(const struct room *room);
uint32_t clock_left_ms(const struct core *core, const struct room *room, int player);
/* By the move time, or the limit for a first move. 0 if neither applies. */
uint32_t clock_move_left_ms(const struct core *core, const struct room *room,
                            const struct seat *seat);
/* Charges these seats for their turns so far. */
void clocks_charge(struct core *core, struct room *room, uint32_t seats);
/* Call once a move is on the board. `mover` is NULL for a tick. Returns whether it has changed any
 * clock but the mover's. */
bool clocks_note_move(struct core *core, struct room *room, const struct seat *mover,
                      uint32_t were_acting);
/* Puts the clocks back to the last move, until all players are present or have had time to be. */
void clocks_hold(struct core *core, struct room *room);
/* Call before a seat is taken from its member. A player can be back before anyone knows that their
 * node has died, and is given back the time since it fell silent. */
void clocks_note_takeover(struct core *core, struct room *room, struct seat *seat);
/* Call when an empty seat's player has come, before publishing. */
void clocks_note_presence(struct core *core, struct room *room, const struct seat *seat);

/* Whether the room must be in memory even with no one there. */
bool room_is_awake(const struct room *room);
bool room_is_ticking(const struct room *room);
/* When a seat's clock or move time runs out, when its first move is too late, when it has been away
 * too long, and when anything is next due. */
uint64_t clocks_flag_due_ms(const struct core *core, const struct room *room,
                            const struct seat *seat);
uint64_t clocks_abort_due_ms(const struct core *core, const struct room *room,
                             const struct seat *seat);
uint64_t clocks_forfeit_due_ms(const struct core *core, const struct room *room,
                               const struct seat *seat);
uint64_t clocks_due_ms(const struct core *core, const struct room *room);

#endif
