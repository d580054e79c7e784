/* The untimed challenges that wait for an account: the rooms that have it as `challenged`. Those
 * across a block are kept, so that the challenger cannot tell, but are neither counted nor sent. */
#ifndef MEADOW_CHALLENGE_TABLE_H
#define MEADOW_CHALLENGE_TABLE_H

#include "work.h"

/* A 0.1.0 node does not clear `challenged` when it starts the game, but does clear `in_lobby`. */
#define CHALLENGES_TO(account)                                                                     \
    "rooms WHERE challenged = " account " AND challenged > 0 AND in_lobby = 1"

void table_read_challenges(struct work *work, struct op_login *login);
bool table_is_over_challenged(struct work *work, const struct op_room *room);

#endif
