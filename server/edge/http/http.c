#include "listen.h"
#include "routes.h"
#include "service.h"
#include "site.h"
#include "streams.h"

#include <stdlib.h>
#include <time.h>

enum {
    SWEEP_MS = 500,
    PING_MS = 15000,
    METRICS_CONNECTIONS = 16,
    /* A listener, libmicrohttpd's two, a socket that is being refused, and a file in /proc. */
    OWN_DESCRIPTORS = 5,
};

bool http_listen(const struct settings *settings, struct http_listeners *listeners) {
    *listeners = (struct http_listeners){-1, -1};
    if (*settings->http.listen || service_has_socket(SERVICE_HTTP)) {
        listeners->site = service_listen(SERVICE_HTTP, settings->http.listen, "--http");
        if (listeners->site < 0) return false;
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

void http_print_addresses(struct http_listeners listeners) {
    print_address("http", listeners.site);
    print_address("metrics", listeners.metrics);
}

static size_t overhead(struct http_listeners listeners) {
    size_t site = listeners.site < 0 ? 0 : OWN_DESCRIPTORS + PORT_MAX_HANDING_OVER;
    return listeners.metrics < 0 ? site : site + OWN_DESCRIPTORS + METRICS_CONNECTIONS;
}

size_t http_descriptors(const struct settings *settings, struct http_listeners listeners,
                        size_t available) {
    size_t wanted = overhead(listeners) + (listeners.site < 0 ? 0 : settings->http.connections);
    return wanted < available / 3 ? wanted : available / 3;
}

const struct failure *http_trouble(struct http *http) {
    static const struct failure stopping = {503, "shutdown", "The server is stopping."},
                                paused = {503, "paused",
                                          "Play is paused until the server can save again."};
    if (engine_is_stopping(http->setup.engine)) return &stopping;
    return core_paused(engine_core(http->setup.engine)) ? &paused : NULL;
}

const char *http_why_not_ready(struct http *http) {
    const struct failure *trouble = http_trouble(http);
    return trouble ? trouble->message : engine_trouble(http->setup.engine);
}

/* Comes after the core's flush, so that the players' next commit is already under way. Each step
 * does a bounded share of its work. */
static bool take_turn(void *context) {
    struct http *http = context;
    bool busy = guests_dispatch(&http->guests);
    busy |= queries_advance(http);
    busy |= feeds_serve(&http->feeds);
    busy |= port_run(&http->site);
    busy |= port_run(&http->metrics);
    return busy;
}

static void sweep(uv_timer_t *timer) {
    struct http *http = timer->data;
    uint64_t now_ms = uv_now(timer->loop);
    queries_sweep(http);
    port_sweep(&http->site);
    port_sweep(&http->metrics);
    feeds_close_stalled(&http->feeds, http->setup.settings->http.stalled_s * 1000ULL);
    if (now_ms - http->pinged_ms < PING_MS) return;
    http->pinged_ms = now_ms;
    channels_ping(http);
}

struct http *http_start(const struct http_setup *setup) {
    if (setup->listeners.site < 0 && setup->listeners.metrics < 0) return NULL;
    struct http *http = allocate(sizeof *http);
    uv_loop_t *loop = engine_loop(setup->engine);
    http->setup = *setup;
    http->started_unix = time(NULL);
    http->guests.engine = setup->engine;
    http->feeds.loop = loop;
    char address[ADDRESS_TEXT_SIZE];
    struct host_port players;
    listen_address(setup->players_listener, address);
    host_port_parse(address, 0, &players);
    http->players_port = players.port;

    size_t spent = overhead(setup->listeners);
    port_open(&http->site, http, setup->listeners.site, routes_serve_site,
              setup->descriptors > spent ? setup->descriptors - spent : 1);
    port_open(&http->metrics, http, setup->listeners.metrics, routes_serve_metrics,
              METRICS_CONNECTIONS);
    http->hook = (struct engine_hook){.after_flush = take_turn, .context = http};
    engine_add_hook(setup->engine, &http->hook);
    uv_timer_init(loop, &http->sweep);
    http->sweep.data = http;
    uv_timer_start(&http->sweep, sweep, SWEEP_MS, SWEEP_MS);
    uv_unref((uv_handle_t *)&http->sweep);
    return http;
}

void http_stop(struct http *http) {
    if (!http) return;
    while (guests_dispatch(&http->guests)) continue;
    queries_sweep(http);
    channels_close(http);
    feeds_close(&http->feeds);
    port_close(&http->site);
    port_close(&http->metrics);
    uv_close((uv_handle_t *)&http->sweep, NULL);
}

void http_free(struct http *http) {
    if (!http) return;
    guests_free(&http->guests);
    port_free(&http->site);
    port_free(&http->metrics);
    free(http);
}
