/* Makes a node's first connection to NATS, from its settings. */
#ifndef MEADOW_NATS_DIAL_H
#define MEADOW_NATS_DIAL_H

#include "settings.h"

#include <nats/nats.h>

enum { NATS_CONNECT_MS = 2000 };

/* Adds the servers, the login and TLS to `options`, and connects. On failure logs one line, and
 * returns NULL. */
natsConnection *nats_dial(natsOptions *options, const struct cluster_settings *settings);

#endif
