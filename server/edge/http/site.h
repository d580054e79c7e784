/* What the parts of the HTTP side share. */
#ifndef MEADOW_HTTP_SITE_H
#define MEADOW_HTTP_SITE_H

#include "http.h"
#include "inbox.h"
#include "spectators.h"

struct site {
    struct http_setup setup;
    struct http_port port, metrics_port;
    struct inboxes inboxes;
    struct spectators spectators;
    struct watched_room *watched_rooms;
    /* Oldest first. Bounded by the port's connections, each of which has at most one. */
    struct lookup *lookups;
    struct fair_queue lookups_waiting, lookups_writing;
    size_t waiting_count, running_count;
    size_t steps;
    struct engine_hook hook;
    uv_timer_t sweep;
    uint64_t sweeps;
    int64_t started_unix;
    char players_address[HOST_PORT_SIZE]; /* For invites. */
    uint16_t players_port;
};

uint64_t site_now_ms(const struct site *site);
/* Returns NULL if the core can answer, or else why not. */
const struct failure *site_trouble(const struct site *site);
/* Returns NULL if the server can serve everyone, or else a sentence that says why not. */
const char *site_why_not_ready(const struct site *site);

#endif
