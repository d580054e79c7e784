/* Makes this server one node of several that share a PostgreSQL store and a NATS server. */
#ifndef MEADOW_CLUSTER_H
#define MEADOW_CLUSTER_H

#include "engine.h"
#include "noise.h"
#include "settings.h"

struct cluster;

/* On failure logs one line. */
struct cluster *cluster_start(struct engine *engine, const struct cluster_settings *settings,
                              const struct noise_keypair *key);
/* Answers the `who` command for every node. */
void cluster_list_sessions(struct cluster *cluster, const Meadow__AdminCommand *command,
                           struct admin_caller caller);
/* Tells the others that this node is going. Call before engine_stop. */
void cluster_stop(struct cluster *cluster);
/* Call after engine_free. */
void cluster_free(struct cluster *cluster);

#endif
