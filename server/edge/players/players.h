/* The players' port: accepts connections, runs their handshakes and carries their frames. */
#ifndef MEADOW_PLAYERS_H
#define MEADOW_PLAYERS_H

#include "engine.h"
#include "noise.h"
#include "settings.h"
#include "socket.h"

struct players;

struct players_stats {
    const struct socket_group *sockets;
    size_t max_connections, signing_in;
};

/* Takes over a listening socket. `settings` and `key` must outlive the result. Never has more than
 * `max_descriptors` connections, whatever the settings say. */
struct players *players_start(struct engine *engine, int listener,
                              const struct net_settings *settings, const struct noise_keypair *key,
                              size_t max_descriptors);
struct players_stats players_stats(const struct players *players);
/* Those who are signing in can still finish. */
void players_stop_accepting(struct players *players);
/* Also turns away those still in their handshakes. The core closes the other connections. */
void players_stop(struct players *players);
/* Call once the loop has ended. */
void players_free(struct players *players);

#endif
