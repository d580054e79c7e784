/* Finds nodes that are alive and on NATS, by the store, and yet are never heard: their NATS servers
 * have lost their routes, or were never one cluster, or forbid our subjects. */
#ifndef MEADOW_SPLITS_H
#define MEADOW_SPLITS_H

#include "nodes.h"

/* Call each time that the store lists the node. */
void splits_observe(struct node *node, const struct stored_node *stored);
bool splits_hide_lobby(const struct cluster *cluster);
/* Whether new clients should go elsewhere. */
bool splits_isolate(const struct cluster *cluster);

#endif
