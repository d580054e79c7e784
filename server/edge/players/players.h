/* The players' port: accepts connections, runs their handshakes and carries their frames. It
 * also takes over the WebSockets that the HTTP side has opened. */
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
bool players_are_accepted(const struct players *players);
/* Takes over a socket, as for socket_move, and sends it the answer to its upgrade. From then on it
 * counts as any other connection. `early` is what came behind the request, and is overwritten. */
void players_adopt_websocket(struct players *players, struct socket *socket, struct bytes answer,
                             struct bytes early);
struct players_stats players_stats(const struct players *players);
/* Those who are signing in can still finish. */
void players_stop_accepting(struct players *players);
/* Also turns away those still in their handshakes. The core closes the other connections. */
void players_stop(struct players *players);
/* Call once the loop has ended. */
void players_free(struct players *players);

#endif
