/* Takes the players of a room that has been handed over to its new node. The lobby tells each
 * player's home, and the home tells the new node, ahead of any request of theirs. */
#ifndef MEADOW_HANDOVERS_H
#define MEADOW_HANDOVERS_H

#include "nodes.h"

/* For `struct neighbours`. */
bool handovers_find_home(void *context, const struct session *session, uint32_t *node);
void handovers_send(void *context, struct session *session, const struct handover *handover);

void handovers_take(struct node *node, const Meadow__Item *item);

#endif
