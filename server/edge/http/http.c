#include "http.h"

#include "listen.h"
#include "lookup.h"
#include "public_address.h"
#include "routes.h"
#include "service.h"
#include "watched_room.h"

#include <stdlib.h>
#include <time.h>

enum {
    SWEEP_MS = 500,
    SWEEPS_PER_PING = 10,
    SWEEPS_PER_QUOTA_SWEEP = 30,
    METRICS_CONNECTIONS = 16,
    /* A listener, a socket that is being refused, and a file in /proc. */
    OWN_DESCRIPTORS = 3,
};

bool http_listen(struct settings *settings, struct http_listeners *listeners) {
    *listeners = (struct http_listeners){-1, -1};
    if (*settings->http.listen || service_has_socket(SERVICE_HTTP)) {
        listeners->site = service_listen(SERVICE_HTTP, settings->http.listen, "--http");
        if (listeners->site < 0) return false;
        public_web_address(settings, listeners->site, settings->web_url);
    } else if (settings->core.web_play) {
        log_line(LOG_LEVEL_ERROR, "browsers can play only on an HTTP port; add --http HOST:PORT");
        return false;
    }
    if (*settings->http.metrics)
        listeners->metrics = listen_on(settings->http.metrics, "--metrics");
    return !*settings->http.metrics || listeners->metrics >= 0;
}

static void print_address(const char *name, int listener) {
    if (listener < 0) return;
    char address[ADDRESS_TEXT_SIZE];
    listen_address(listener, address);
    printf("%s on %s\n", name, address);
}

void http_print_addresses(const struct settings *settings, struct http_listeners listeners) {
    print_address("http", listeners.site);
    print_address("metrics", listeners.metrics);
    if (settings->core.web_play) printf("play at %s\n", settings->web_url);
}

static size_t overhead(struct http_listeners listeners) {
    size_t site = listeners.site < 0 ? 0 : OWN_DESCRIPTORS;
    return listeners.metrics < 0 ? site : site + OWN_DESCRIPTORS + METRICS_CONNECTIONS;
}

size_t http_descriptors(const struct settings *settings, struct http_listeners listeners,
                        size_t available) {
    size_t wanted = overhead(listeners) + (listeners.site < 0 ? 0 : settings->http.connections);
    return wanted < available / 3 ? wanted : available / 3;
}

static bool deliver_event(struct site *site) {
    return inboxes_deliver(&site->inboxes);
}

static bool serve_spectators(struct site *site) {
    return spectators_serve(&site->spectators);
}

static bool serve_port(struct http_port *port) {
    return http_port_time_out(port) || http_port_serve(port);
}

static bool serve_site_port(struct site *site) {
    return serve_port(&site->port);
}

static bool serve_metrics_port(struct site *site) {
    return serve_port(&site->metrics_port);
}

/* Each does a little, and returns whether it had anything to do. They take turns. */
static bool (*const steps[])(struct site *site) = {deliver_event,     serve_spectators,
                                                   serve_site_port,   serve_metrics_port,
                                                   lookups_start_one, lookups_write};

/* Comes after the core's flush, so that the players' next commit is already under way. */
static bool take_turn(void *context) {
    struct site *site = context;
    /* In an inherited socket, requests can wait for the next process. */
    if (engine_is_stopping(site->setup.engine) && service_has_socket(SERVICE_HTTP))
        port_close(&site->port.port);
    bool busy = sockets_resume(&site->port.port.sockets);
    busy |= sockets_resume(&site->metrics_port.port.sockets);
    uint64_t end_ns = engine_slice_end_ns(site->setup.engine);
    for (size_t idle = 0; idle++ < COUNT_OF(steps);) {
        if (!steps[site->steps++ % COUNT_OF(steps)](site)) continue;
        if (uv_hrtime() >= end_ns) return true;
        busy = true;
        idle = 0;
    }
    return busy;
}

/* Also wakes the loop, whose turn then ends the connections that are out of time. */
static void sweep(uv_timer_t *timer) {
    struct site *site = timer->data;
    lookups_sweep(site);
    if (++site->sweeps % SWEEPS_PER_PING == 0) watched_rooms_ping(site);
    if (site->sweeps % SWEEPS_PER_QUOTA_SWEEP) return;
    quotas_sweep(&site->port.port.sockets.quotas, site_now_ms(site));
    quotas_sweep(&site->metrics_port.port.sockets.quotas, site_now_ms(site));
}

static void open_port(struct site *site, struct http_port *port, int listener,
                      size_t max_connections) {
    *port = (struct http_port){site->setup.engine, site->setup.settings, site, routes_serve,
                               .max_connections = listener < 0 ? 0 : max_connections};
    if (listener >= 0) http_port_open(port, listener);
}

struct site *http_start(const struct http_setup *setup) {
    if (setup->listeners.site < 0 && setup->listeners.metrics < 0) return NULL;
    struct site *site = allocate(sizeof *site);
    site->setup = *setup;
    site->spectators.port = &site->port;
    public_players_address(setup->settings, setup->players_listener, site->players_address);
    site->players_port = listen_port(setup->players_listener);
    site->started_unix = time(NULL);
    size_t spent = overhead(setup->listeners);
    open_port(site, &site->port, setup->listeners.site,
              setup->descriptors > spent ? setup->descriptors - spent : 1);
    open_port(site, &site->metrics_port, setup->listeners.metrics, METRICS_CONNECTIONS);
    site->hook = (struct engine_hook){.after_flush = take_turn, .context = site};
    engine_add_hook(setup->engine, &site->hook);
    uv_timer_init(engine_loop(setup->engine), &site->sweep);
    site->sweep.data = site;
    uv_timer_start(&site->sweep, sweep, SWEEP_MS, SWEEP_MS);
    uv_unref((uv_handle_t *)&site->sweep);
    return site;
}

void http_stop(struct site *site) {
    if (!site) return;
    while (inboxes_deliver(&site->inboxes)) continue;
    while (lookups_write(site)) continue;
    lookups_sweep(site);
    watched_rooms_close(site);
    spectators_close(&site->spectators);
    http_port_close(&site->port);
    http_port_close(&site->metrics_port);
    uv_close((uv_handle_t *)&site->sweep, NULL);
}

void http_free(struct site *site) {
    if (!site) return;
    port_free(&site->port.port);
    port_free(&site->metrics_port.port);
    free(site);
}
