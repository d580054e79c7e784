/* Carries `turn_elsewhere` to a player's connections at other nodes. A room's node cannot know
 * where they are, so it tells every node. The lobby sees them all, and answers if there is only
 * one. Until it takes that back, moves cost nothing more while that connection is in the room. */
#ifndef MEADOW_REMOTE_SUMMONS_H
#define MEADOW_REMOTE_SUMMONS_H

#include "nodes.h"

void remote_summons_send(void *cluster, const char *name, struct bytes event);
/* Takes a SUMMONS or an ALONE. */
void remote_summons_take(struct node *node, const Meadow__Item *item);
void remote_summons_note_sign_in(struct cluster *cluster, const char *name);

#endif
