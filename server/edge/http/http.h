/* The HTTP side (docs/http.md): watch streams, pages, JSON, metrics and probes. It sees what any
 * spectator would, and hands the WebSockets of those who play to the players' side. */
#ifndef MEADOW_HTTP_H
#define MEADOW_HTTP_H

#include "players.h"
#include "rulebook.h"

struct site;

/* Each is a listening socket, or -1. With the second, /metrics is served there alone. */
struct http_listeners {
    int site, metrics;
};

/* Opens those that the settings or the service manager give, and fills in `web_url`. On failure
 * logs one line. */
bool http_listen(struct settings *settings, struct http_listeners *listeners);
/* Prints "http on HOST:PORT" and "metrics on HOST:PORT", for those that are open, and "play at URL"
 * if browsers can. */
void http_print_addresses(const struct settings *settings, struct http_listeners listeners);

/* What the pointers point to must outlive the HTTP side. */
struct http_setup {
    struct engine *engine;
    struct players *players;
    const struct settings *settings;
    const struct rulebook *rulebook;
    const struct noise_keypair *key; /* Its fingerprint goes into invites. */
    int players_listener;            /* So does its address. */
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
