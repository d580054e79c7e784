/* Notices when a server comes back with less of a game than it had shown, as after an older backup
 * is restored. A player's unfinished game is noted in the home when the client leaves its room, so
 * that a later run notices too. */
#ifndef MEADOW_LIB_LOSSES_H
#define MEADOW_LIB_LOSSES_H

#include "identity.h"
#include "room.h"

/* Call before a room takes a State. Gives what that State must account for, which is nothing if it
 * simply follows the last event. */
struct seen_game losses_recall(const meadow_room *room, const Meadow__State *state,
                               const struct identity *identity);
/* Call after. Sets the room's `loss`, or its `doubted` if it has another game by now. */
void losses_check_room(meadow_room *room, const struct seen_game *seen);
/* Settles the room's `doubted` by its record, which is NULL if the server has none. */
void losses_check_record(meadow_room *room, const Meadow__GameRecord *record);
/* Words a refusal to let the client back into a room, where the server's own words would blame a
 * typing mistake. False for any other refusal. */
bool losses_explain_refusal(const meadow_room *room, const char *code,
                            char text[MEADOW_ERROR_SIZE]);
/* Likewise for a room that cannot be joined, if an earlier run left a game there. */
bool losses_explain_missing_room(const char *room, const struct identity *identity,
                                 char text[MEADOW_ERROR_SIZE]);
/* Call as the client leaves the room. */
void losses_remember(const meadow_room *room, const struct identity *identity);

#endif
