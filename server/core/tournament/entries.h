/* Coming into a tournament and going out of it, and the organiser's corrections. These save and
 * tell. */
#ifndef MEADOW_ENTRIES_H
#define MEADOW_ENTRIES_H

#include "tournament.h"

bool entry_add(struct core *core, struct tournament *tournament, const struct person *person,
               struct game_error *error);
/* `entry` is left or removed. They forfeit a game in play. */
void entry_end(struct core *core, struct tournament *tournament, uint16_t index,
               Meadow__Entry entry);
/* Takes an account that is banned or erased out of each tournament in memory, and stops those that
 * it organises. */
void entries_bar(struct core *core, int64_t account, bool erased);
bool result_correct(struct core *core, struct tournament *tournament, uint32_t number,
                    Meadow__Outcome outcome, struct game_error *error);

#endif
