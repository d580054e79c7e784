/* The players' port: accepts connections, runs their handshakes and carries their frames. */
#ifndef MEADOW_NET_H
#define MEADOW_NET_H

#include "engine.h"
#include "noise.h"
#include "settings.h"

struct net;

struct net_stats {
    size_t connections, max_connections, signing_in, output_backlog_bytes;
    uint64_t slow_readers_closed;
};

/* Takes over a listening socket. `settings` and `key` must outlive the result. Never has more than
 * `max_descriptors` connections, whatever the settings say. */
struct net *net_start(struct engine *engine, int listener, const struct net_settings *settings,
                      const struct noise_keypair *key, size_t max_descriptors);
const struct net_stats *net_stats(struct net *net);
/* Those who are signing in can still finish. */
void net_stop_accepting(struct net *net);
/* Also turns away those still in their handshakes. The core closes the other connections. */
void net_stop(struct net *net);
/* Call once the loop has ended. */
void net_free(struct net *net);

#endif
