/* Takes the place of this folder in a build without libnats. */
#include "cluster.h"
#include "log.h"

struct cluster *cluster_start(struct engine *engine, const struct cluster_settings *settings,
                              const struct noise_keypair *key) {
    (void)engine, (void)settings, (void)key;
    log_line(LOG_LEVEL_ERROR, "this build lacks NATS; build with -DMEADOW_CLUSTER=ON");
    return NULL;
}

void cluster_list_sessions(struct cluster *cluster, const Meadow__AdminCommand *command,
                           struct admin_caller caller) {
    (void)cluster, (void)command, (void)caller;
}

void cluster_stop(struct cluster *cluster) {
    (void)cluster;
}

void cluster_free(struct cluster *cluster) {
    (void)cluster;
}
