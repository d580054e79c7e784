/* A tournament's course: its games begin in waves, each once the last is decided.
 *
 * A wave's rooms are made in the transaction that records it. An outcome is written by the
 * operation that archives its game, and is known here only once that is on disk. So a crash can
 * neither lose nor repeat either. */
#ifndef MEADOW_ROUNDS_H
#define MEADOW_ROUNDS_H

#include "rooms.h"
#include "tournament.h"

/* As an op_done: takes in a tournament that was loaded or made, and carries on with it. */
void rounds_resume(struct core *core, struct op *op, void *unused);
/* Loads the tournaments that are in play and that no one holds. */
void rounds_wake(struct core *core);
bool rounds_start(struct core *core, struct tournament *tournament, struct game_error *error);
/* Begins the next wave, or ends the tournament, if no pairing is open. */
void rounds_go_on(struct core *core, struct tournament *tournament);
void rounds_cancel(struct core *core, struct tournament *tournament);

/* The room of one of the latest pairings, if its game is in play. */
struct room *pairing_room_in_play(struct core *core, const struct tournament *tournament,
                                  const struct pairing *pairing);
void rounds_note_arrival(struct core *core, struct room *room, enum arrival arrival);
void rounds_note_result(struct core *core, const struct finished_game *finished);

#endif
