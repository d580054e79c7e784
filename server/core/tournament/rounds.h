/* A tournament's course: its games begin in waves, each once the last is decided.
 *
 * A wave is planned whole, and begun a few games to a batch. A pairing leaves the plan in the
 * transaction that makes its room. Its outcome is written by the operation that archives its game,
 * and is known here only once that is on disk. So a crash can neither lose nor repeat either. */
#ifndef MEADOW_ROUNDS_H
#define MEADOW_ROUNDS_H

#include "rooms.h"
#include "tournament.h"

bool rounds_start(struct core *core, struct tournament *tournament, struct game_error *error);
/* Begins the next wave, or ends the tournament, if no pairing is open. */
void rounds_go_on(struct core *core, struct tournament *tournament);
/* Call once for each batch: one tournament begins some more of its wave. */
void rounds_take_turn(struct core *core);
void rounds_cancel(struct core *core, struct tournament *tournament);
void rounds_stop(struct core *core, struct tournament *tournament, enum stop_cause cause);

/* The room of one of the latest pairings, if its game is in play. */
struct room *pairing_room_in_play(struct core *core, const struct tournament *tournament,
                                  const struct pairing *pairing);
void rounds_note_arrival(struct core *core, struct room *room, enum arrival arrival);
void rounds_note_result(struct core *core, const struct finished_game *finished);

#endif
