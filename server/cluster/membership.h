/* Who the other nodes are, by the store; and what follows when one is heard, or lost. */
#ifndef MEADOW_MEMBERSHIP_H
#define MEADOW_MEMBERSHIP_H

#include "nodes.h"

/* Renews the lease and looks round, if that is due. */
void membership_renew(struct cluster *cluster);
/* A bus_receiver, for the cluster. */
void membership_receive(void *context, const uint8_t *bytes, size_t size);
void membership_drop_silent(struct cluster *cluster);
void membership_remove(struct cluster *cluster, size_t index);

#endif
