/* A record's `player:` line, in both directions. */
#ifndef MEADOW_RECORD_PLAYER_H
#define MEADOW_RECORD_PLAYER_H

#include "record.h"

void record_print_player(struct buffer *out, const Meadow__GameRecord *record, size_t index);
/* Reads what follows the name into that player, and into the result's rank for them. `first` is
 * what stood before the first comma, and `others` the rest. */
bool record_parse_player(struct arena *arena, Meadow__GameRecord *record, size_t index, char *first,
                         char *others);

#endif
