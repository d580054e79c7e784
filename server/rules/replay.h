/* Plays a finished game again from its record. `source` is the stored text of its rules file. */
#ifndef MEADOW_REPLAY_H
#define MEADOW_REPLAY_H

#include "record.h"
#include "rulebook.h"

/* What `player` saw from `first_ply` on, in as many frames as fit a message. NULL if the record
 * breaks its rules. */
Meadow__Replay *replay_frames(struct rulebook *book, const Meadow__GameRecord *record,
                              struct bytes source, int player, uint32_t first_ply,
                              struct arena *arena);
/* As script_replay_record, for a Lua game. */
bool replay_check(struct rulebook *book, const Meadow__GameRecord *record, struct bytes source,
                  struct record_fault *fault);

#endif
