/* The read-only HTTP side (docs/http.md): watch streams, the page, JSON, metrics and probes. It
 * sees what any spectator would. */
#ifndef MEADOW_HTTP_H
#define MEADOW_HTTP_H

#include "players.h"

struct site;

/* Each is a listening socket, or -1. With the second, /metrics is served there alone. */
struct http_listeners {
    int site, metrics;
};

/* Opens those that the settings or the service manager give. On failure logs one line. */
bool http_listen(const struct settings *settings, struct http_listeners *listeners);
/* Prints "http on HOST:PORT" and "metrics on HOST:PORT", for those that are open. */
void http_print_addresses(struct http_listeners listeners);

/* What the pointers point to must outlive the HTTP side. */
struct http_setup {
    struct engine *engine;
    struct players *players;
    const struct settings *settings;
    const struct noise_keypair *key; /* Its fingerprint goes into invites. */
    uint16_t players_port;           /* So does this. */
    struct http_listeners listeners; /* Taken over. */
    size_t descriptors;              /* From http_descriptors. */
};

/* How many of the process's descriptors to set aside for HTTP. The rest are the players'. */
size_t http_descriptors(const struct settings *settings, struct http_listeners listeners,
                        size_t available);
/* Returns NULL, which the last two functions accept, if there is no listener. Never keeps the loop
 * alive, so that it answers probes for as long as the engine runs. */
struct site *http_start(const struct http_setup *setup);
/* Call once the engine has stopped, and then run the loop again to close the handles. */
void http_stop(struct site *site);
void http_free(struct site *site);

#endif
