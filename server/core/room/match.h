/* The course of a game. These publish what they change, unless they say otherwise. */
#ifndef MEADOW_MATCH_H
#define MEADOW_MATCH_H

#include "room.h"

/* Clears the board for the next game, and starts it if it can. Follow with room_changed. */
void match_next(struct core *core, struct room *room);
/* Starts the game if it has its players. Follow with room_changed. */
void match_start_if_ready(struct core *core, struct room *room);
/* Tells the layers above of a timed game, in a room that is stored. */
void match_report_start(struct core *core, struct room *room);
/* Plays the move of the seat whose turn it is, or GAME_TICK. */
bool match_move(struct core *core, struct room *room, game_move move, struct game_error *error);
/* Ends a game for a reason that is not the game's own. */
void match_end(struct core *core, struct room *room, int winner, const char *reason);
void match_resign(struct core *core, struct room *room, const struct seat *seat);
void match_abort(struct core *core, struct room *room);
/* Passes a shared game's turn to the next who is present. Follow with room_changed. */
void match_pass_turn(struct core *core, struct room *room);

#endif
