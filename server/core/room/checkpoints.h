/* A move costs only a journal entry. Any other change saves the whole room, as does a move that has
 * been in the journal for too long; that keeps the journal, and so recovery, short. */
#ifndef MEADOW_CHECKPOINTS_H
#define MEADOW_CHECKPOINTS_H

#include "rooms.h"

void checkpoint_fill(struct core *core, struct room *room, struct op_room *saved);
/* Saves the room in this batch. `done`, if not NULL, gets it as its subject. */
struct op_room *checkpoint_room(struct core *core, struct room *room, op_done *done);
/* The last one before the room leaves memory. */
void checkpoint_release(struct core *core, struct room *room);
/* Has it saved as soon as it would be after a move. */
void checkpoint_in_time(struct core *core, struct room *room);
void checkpoint_journal_move(struct core *core, struct room *room);
/* Adds the checkpoints that are due to the batch. */
void checkpoints_gather(struct core *core);
uint64_t checkpoints_due_ms(const struct core *core);

#endif
