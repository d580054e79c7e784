#include "metrics.h"

#include "watched_room.h"

#include <inttypes.h>

static const double NS_PER_S = 1e9;

static void declare(struct buffer *out, const char *name, const char *type, const char *help) {
    buffer_print(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* By Prometheus's custom, the name tells a counter from a gauge. */
static void put_number(struct buffer *out, const char *name, uint64_t value, const char *help) {
    declare(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    buffer_print(out, "%s %" PRIu64 "\n", name, value);
}

static void put_histogram(struct buffer *out, const char *name, const struct histogram *histogram,
                          double unit, const char *help) {
    declare(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++)
        buffer_print(out, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name,
                     (double)histogram->bounds[i] / unit, count += histogram->counts[i]);
    count += histogram->counts[HISTOGRAM_BOUNDS];
    buffer_print(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.15g\n%s_count %" PRIu64 "\n",
                 name, count, name, (double)histogram->sum / unit, name, count);
}

static void put_core(struct buffer *out, struct core *core) {
    const struct core_stats *stats = core_stats(core);
    put_number(out, "meadow_players_online", stats->accounts, "Accounts with a connection.");
    put_number(out, "meadow_rooms_in_memory", stats->rooms, "Rooms in memory.");
    put_number(out, "meadow_seekers", stats->seekers, "Players who wait for an opponent.");
    put_number(out, "meadow_bots_thinking", stats->bots_thinking, "Bots choosing a move.");
    put_number(out, "meadow_bots_waiting", stats->bots_waiting, "Bots in line to think.");
    put_number(out, "meadow_moves_total", stats->moves, "Moves and garden rounds played.");
    put_number(out, "meadow_games_finished_total", stats->games_finished, "Games finished.");
    put_number(out, "meadow_spectators_skipped_total", stats->spectators_skipped,
               "Times that a slow spectator skipped to the latest board.");
    put_number(out, "meadow_commit_backlog_bytes", core_backlog_bytes(core),
               "Bytes that wait for the next commit.");
    put_number(out, "meadow_paused", core_paused(core), "1 while play waits for the store.");
    declare(out, "meadow_refusals_total", "counter",
            "Requests and connections that the game server refused.");
    for (size_t i = 0; i < CORE_MAX_REFUSAL_CODES && stats->refusals[i].code; i++)
        buffer_print(out, "meadow_refusals_total{code=\"%s\"} %" PRIu64 "\n",
                     stats->refusals[i].code, stats->refusals[i].count);
}

static void put_timings(struct buffer *out, const struct meter *meter) {
    put_histogram(out, "meadow_commit_duration_seconds", &meter->commit_ns, NS_PER_S,
                  "From handing a batch to the store until it is durable.");
    put_histogram(out, "meadow_commit_batch_moves", &meter->batch_moves, 1, "Moves in a commit.");
    put_histogram(out, "meadow_move_latency_seconds", &meter->move_ns, NS_PER_S,
                  "From reading a move until it is durable and sent to the players.");
    put_histogram(out, "meadow_loop_lag_seconds", &meter->lag_ns, NS_PER_S,
                  "From when the event loop had work until it could look for more.");
}

static void put_players(struct buffer *out, struct players_stats stats) {
    put_number(out, "meadow_connections", stats.sockets->count,
               "Connections to the players' port.");
    put_number(out, "meadow_connections_limit", stats.max_connections,
               "Connections that the players' port can take.");
    put_number(out, "meadow_connections_signing_in", stats.signing_in,
               "Connections that have yet to sign in.");
    put_number(out, "meadow_output_backlog_bytes", stats.sockets->backlog_bytes,
               "Bytes that wait for slow readers on the players' port.");
    put_number(out, "meadow_slow_readers_closed_total", stats.sockets->slow_readers_closed,
               "Connections closed for not reading.");
}

static void put_http(struct buffer *out, const struct site *site) {
    const struct socket_group *sockets = &site->port.port.sockets;
    put_number(out, "meadow_http_connections", sockets->count,
               "HTTP connections, with the streams.");
    put_number(out, "meadow_http_connections_limit", site->port.max_connections,
               "Connections that the HTTP port can take.");
    put_number(out, "meadow_http_spectators", site->spectators.count, "Open watch streams.");
    put_number(out, "meadow_http_rooms_watched", watched_rooms_count(site), "Rooms with a stream.");
    put_number(out, "meadow_http_lookups_waiting", site->waiting_count,
               "HTTP requests in line for the store.");
    put_number(out, "meadow_http_backlog_bytes", sockets->backlog_bytes,
               "Bytes that wait for slow HTTP readers.");
    put_number(out, "meadow_http_spectators_skipped_total", site->spectators.skipped,
               "Times that a slow HTTP spectator skipped to the latest board.");
    put_number(out, "meadow_http_slow_readers_closed_total", sockets->slow_readers_closed,
               "Streams closed for not reading.");
    declare(out, "meadow_http_refusals_total", "counter",
            "Requests and connections that the HTTP port refused.");
    for (size_t i = 0; i < REFUSAL_KINDS; i++)
        buffer_print(out, "meadow_http_refusals_total{code=\"%s\"} %" PRIu64 "\n",
                     http_refusals[i].code, site->port.refusals[i]);
    declare(out, "meadow_http_responses_total", "counter", "HTTP responses by class of status.");
    static const int classes[] = {2, 4, 5};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        buffer_print(out, "meadow_http_responses_total{class=\"%dxx\"} %" PRIu64 "\n", classes[i],
                     site->port.responses[classes[i]]);
}

static double seconds_of(uv_timeval_t time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void put_process(struct buffer *out, const struct site *site) {
    size_t resident;
    uv_rusage_t usage;
    put_number(out, "process_start_time_seconds", (uint64_t)site->started_unix,
               "When the server started, in Unix time.");
    if (uv_resident_set_memory(&resident) == 0)
        put_number(out, "process_resident_memory_bytes", resident, "Resident memory.");
    if (uv_getrusage(&usage) != 0) return;
    declare(out, "process_cpu_seconds_total", "counter", "User and system CPU time.");
    buffer_print(out, "process_cpu_seconds_total %.6f\n",
                 seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
}

static void put_all(struct buffer *out, const struct site *site) {
    const struct settings *settings = site->setup.settings;
    declare(out, "meadow_build_info", "gauge", "Always 1.");
    buffer_print(out, "meadow_build_info{version=\"" MEADOW_VERSION "\"} 1\n");
    put_number(out, "meadow_ready", !site_why_not_ready(site), "1 while /readyz answers 200.");
    put_number(out, "meadow_commit_backlog_limit_bytes", settings->core.commit_backlog_bytes,
               "The commit backlog at which the server stops reading requests.");
    put_core(out, engine_core(site->setup.engine));
    put_timings(out, engine_meter(site->setup.engine));
    put_players(out, players_stats(site->setup.players));
    put_http(out, site);
    put_process(out, site);
}

void metrics_serve(struct site *site, struct exchange *exchange) {
    struct buffer text = {0};
    put_all(&text, site);
    exchange_answer(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", text.data,
                    text.size);
    buffer_free(&text);
}
