/* The course of a game. These publish what they change, unless they say otherwise. */
#ifndef MEADOW_MATCH_H
#define MEADOW_MATCH_H

#include "room.h"

/* Sets up the next game under the latest rules, and starts it if it can. Follow with room_changed.
 * If the rules have gone or fail, it changes nothing. `error` may be NULL. */
bool match_next(struct core *core, struct room *room, struct game_error *error);
/* Starts the game if it has its players. Follow with room_changed. */
void match_start_if_ready(struct core *core, struct room *room);
/* Tells the layers above of a timed game, in a room that is stored. */
void match_report_start(struct core *core, struct room *room);
/* Plays the move of a seat that is acting, or GAME_TICK for NULL. */
bool match_move(struct core *core, struct room *room, struct seat *seat, game_move move,
                struct game_error *error);
/* Ends a game with no winner, for a reason that is not the game's own. Any function that can end a
 * game may move the seats. */
void match_end(struct core *core, struct room *room, const char *reason);
void match_agree_draw(struct core *core, struct room *room);
/* The seat's player loses. Among three or more, a bot plays on for them while there is a game left
 * to play. `reason` is static. */
void match_forfeit(struct core *core, struct room *room, struct seat *seat, const char *reason);
/* The same, with the player's own words for the record. */
void match_forfeit_with_detail(struct core *core, struct room *room, struct seat *seat,
                               const char *reason, const char *detail);
void match_abort(struct core *core, struct room *room);
void match_abort_by(struct core *core, struct room *room, const struct seat *seat);
/* Passes a shared game's turn to the next who is present. Follow with room_changed. */
void match_pass_turn(struct core *core, struct room *room);

#endif
