/* Plays a finished game again from its record. `source` is the stored text of its rules file. */
#ifndef MEADOW_REPLAY_H
#define MEADOW_REPLAY_H

#include "rulebook.h"

/* What `player` saw from `first_ply` on, in as many frames as fit a message. NULL if the record
 * breaks its rules. */
Meadow__Replay *replay_frames(struct rulebook *book, const Meadow__GameRecord *record,
                              struct bytes source, int player, uint32_t first_ply,
                              struct arena *arena);
/* Whether every move keeps to the rules, and any ending that they give is the record's. */
bool replay_is_sound(struct rulebook *book, const Meadow__GameRecord *record, struct bytes source);

#endif
