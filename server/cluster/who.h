/* `meadowctl who` for the whole cluster: each node lists its own clients, and the lists are joined.
 * A query starts at cluster_list_sessions. */
#ifndef MEADOW_WHO_H
#define MEADOW_WHO_H

#include "nodes.h"

void who_answer(struct node *node, const Meadow__Item *ask);
void who_take(struct node *node, const Meadow__Item *part);
void who_expire(struct cluster *cluster);

#endif
