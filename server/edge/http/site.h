/* What the parts of the HTTP side share. */
#ifndef MEADOW_HTTP_SITE_H
#define MEADOW_HTTP_SITE_H

#include "feed.h"
#include "guest.h"
#include "http.h"
#include "lookup.h"
#include "port.h"

struct http {
    struct http_setup setup;
    uint16_t players_port;
    struct port site, metrics;
    struct guests guests;
    struct queries queries;
    struct feeds feeds;
    struct channel *channels;
    struct engine_hook hook;
    uv_timer_t sweep;
    uint64_t pinged_ms;
    int64_t started_unix;
};

/* Returns NULL if the core can answer, or else why not. */
const struct failure *http_trouble(struct http *http);
/* Returns NULL if the server can serve everyone, or else a sentence that says why not. */
const char *http_why_not_ready(struct http *http);

#endif
