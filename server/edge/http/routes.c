#include "routes.h"

#include "assets.h"
#include "json.h"
#include "metrics.h"
#include "record.h"
#include "request.h"
#include "site.h"
#include "streams.h"

#include <string.h>

static const struct failure NOT_FOUND = {404, "not_found",
                                         "There is nothing at this address. /api/rooms lists the "
                                         "rooms, and /watch/ROOM streams one."},
                            BAD_LIMIT = {400, "bad_limit",
                                         "The limit is a whole number from 1 to 100."};

static void answer_text(struct visit *visit, const char *type, const char *text) {
    visit_answer(visit, MHD_HTTP_OK, type, text, strlen(text));
}

static void answer_asset(struct visit *visit, unsigned status, const char *name) {
    const struct asset *asset = http_assets;
    while (asset->name && strcmp(asset->name, name) != 0) asset++;
    if (asset->name)
        visit_answer(visit, status, asset->type, asset->bytes, asset->size);
    else
        visit_fail(visit, &NOT_FOUND);
}

static bool wants_page(const struct visit *visit) {
    return visit_accepts(visit, "text/html");
}

/* A browser gets the page under the true status. The page asks again, and shows what is wrong. */
static void fail_as_page(struct visit *visit, const struct failure *failure, const char *page) {
    if (!wants_page(visit))
        visit_fail(visit, failure);
    else
        answer_asset(visit, failure->status, failure->status == 404 ? "missing.html" : page);
}

/* ---- /watch/ROOM */

static bool wants_stream(const struct visit *visit) {
    return !visit_is_head(visit) && !wants_page(visit);
}

static void answer_spectator(struct visit *visit, struct channel *channel) {
    bool events = visit_accepts(visit, RESPONSE_EVENTS);
    if (wants_stream(visit))
        channel_join(channel, visit,
                     events                        ? STREAM_EVENTS
                     : visit_flag(visit, "follow") ? STREAM_EVERY_GAME
                                                   : STREAM_ONE_GAME);
    else if (wants_page(visit))
        answer_asset(visit, MHD_HTTP_OK, "watch.html");
    else
        visit_answer(visit, MHD_HTTP_OK, events ? RESPONSE_EVENTS : RESPONSE_TEXT, NULL, 0);
}

/* A wrong secret goes on to the core, which answers it as it does a room that is not there. */
static bool join_channel(struct query *query) {
    struct channel *channel =
        channel_find(query->http, query->subject, visit_argument(query->visit, "secret"));
    if (channel) answer_spectator(query->visit, channel);
    return channel;
}

static void ask_to_watch(struct query *query) {
    Meadow__Watch watch = MEADOW__WATCH__INIT;
    watch.room = query_text(query->subject);
    watch.secret = query_text(visit_argument(query->visit, "secret"));
    guest_ask(query->guest, MEADOW__REQUEST__KIND_WATCH, &watch);
}

static void answer_entered(struct query *query, const Meadow__Reply *reply) {
    if (join_channel(query)) return;
    struct channel *channel = NULL;
    if (wants_stream(query->visit)) {
        channel = channel_open(query->http, query->guest, reply->entered);
        query->guest = NULL;
    }
    answer_spectator(query->visit, channel);
}

static void fail_spectator(struct visit *visit, const struct failure *failure) {
    fail_as_page(visit, failure, "watch.html");
}

/* ---- Finished games */

static void ask_for_game(struct query *query) {
    Meadow__GetGame request = MEADOW__GET_GAME__INIT;
    request.game_id = query_text(query->subject);
    request.secret = query_text(visit_argument(query->visit, "secret"));
    guest_ask(query->guest, MEADOW__REQUEST__KIND_GET_GAME, &request);
}

static void answer_game_json(struct query *query, const Meadow__Reply *reply) {
    struct game_error error;
    json_t *game = json_of_record(reply->game, visit_flag(query->visit, "states"), &error);
    if (game)
        visit_answer_json(query->visit, MHD_HTTP_OK, game);
    else
        visit_fail(query->visit, &(struct failure){500, "damaged", error.message});
}

static void answer_game(struct query *query, const Meadow__Reply *reply) {
    struct arena arena = {0};
    if (wants_page(query->visit))
        answer_asset(query->visit, MHD_HTTP_OK, "replay.html");
    else
        answer_text(query->visit, RESPONSE_TEXT, record_format(&arena, reply->game));
    arena_free(&arena);
}

static void fail_game(struct visit *visit, const struct failure *failure) {
    fail_as_page(visit, failure, "replay.html");
}

/* ---- Lists */

static bool refuse_bad_limit(struct query *query) {
    uint32_t limit;
    bool bad = !request_limit(visit_argument(query->visit, "limit"), &limit);
    if (bad) visit_fail(query->visit, &BAD_LIMIT);
    return bad;
}

static Meadow__Page read_page(const struct visit *visit) {
    Meadow__Page page = MEADOW__PAGE__INIT;
    page.cursor = query_text(visit_argument(visit, "cursor"));
    request_limit(visit_argument(visit, "limit"), &page.limit);
    return page;
}

static void ask_for_rooms(struct query *query) {
    Meadow__Page page = read_page(query->visit);
    Meadow__ListRooms request = MEADOW__LIST_ROOMS__INIT;
    request.page = &page;
    request.with_states = visit_flag(query->visit, "states");
    guest_ask(query->guest, MEADOW__REQUEST__KIND_LIST_ROOMS, &request);
}

static void answer_rooms(struct query *query, const Meadow__Reply *reply) {
    visit_answer_json(query->visit, MHD_HTTP_OK, json_of_rooms(reply->rooms));
}

static void ask_for_leaderboard(struct query *query) {
    Meadow__Page page = read_page(query->visit);
    Meadow__GetLeaderboard request = MEADOW__GET_LEADERBOARD__INIT;
    request.page = &page;
    request.game = query_text(query->subject);
    guest_ask(query->guest, MEADOW__REQUEST__KIND_GET_LEADERBOARD, &request);
}

static void answer_leaderboard(struct query *query, const Meadow__Reply *reply) {
    visit_answer_json(query->visit, MHD_HTTP_OK, json_of_leaderboard(reply->leaderboard));
}

/* ---- What needs no question to the core */

static void serve_lobby(struct http *http, struct visit *visit, const char *rest) {
    (void)http, (void)rest;
    answer_asset(visit, MHD_HTTP_OK, "lobby.html");
}

static void serve_asset(struct http *http, struct visit *visit, const char *name) {
    (void)http;
    answer_asset(visit, MHD_HTTP_OK, name);
}

static void serve_description(struct http *http, struct visit *visit, const char *rest) {
    (void)rest;
    const char *advertise = http->setup.settings->advertise;
    char fingerprint[NOISE_FINGERPRINT_SIZE];
    noise_fingerprint(http->setup.key->public_key, fingerprint);
    visit_answer_json(visit, MHD_HTTP_OK,
                      json_pack("{s:s?, s:i, s:s, s:o}", "advertise", *advertise ? advertise : NULL,
                                "port", http->players_port, "fingerprint", fingerprint, "games",
                                json_of_games()));
}

static void serve_metrics(struct http *http, struct visit *visit, const char *rest) {
    (void)rest;
    struct buffer text = {0};
    metrics_write(http, &text);
    visit_answer(visit, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text.data,
                 text.size);
    buffer_free(&text);
}

static void serve_health(struct http *http, struct visit *visit, const char *rest) {
    (void)http, (void)rest;
    answer_text(visit, RESPONSE_TEXT, "ok\n");
}

static void serve_readiness(struct http *http, struct visit *visit, const char *rest) {
    (void)rest;
    const char *why = http_why_not_ready(http);
    if (why)
        visit_fail(visit, &(struct failure){503, "not_ready", why});
    else
        answer_text(visit, RESPONSE_TEXT, "ready\n");
}

enum route_ports { ON_SITE = 1, ON_METRICS = 2 };

static const struct route {
    const char *path; /* A pattern for request_match. */
    unsigned ports;
    port_router *serve; /* Or else a query. */
    struct query_kind query;
} routes[] = {
    {"/", ON_SITE, .serve = serve_lobby},
    {"/assets/*", ON_SITE, .serve = serve_asset},
    {"/watch/*", ON_SITE,
     .query = {join_channel, ask_to_watch, MEADOW__REPLY__KIND_ENTERED, answer_entered,
               fail_spectator}},
    {"/games/*", ON_SITE,
     .query = {NULL, ask_for_game, MEADOW__REPLY__KIND_GAME, answer_game, fail_game}},
    {"/api/server", ON_SITE, .serve = serve_description},
    {"/api/rooms", ON_SITE,
     .query = {refuse_bad_limit, ask_for_rooms, MEADOW__REPLY__KIND_ROOMS, answer_rooms,
               visit_fail}},
    {"/api/games/*", ON_SITE,
     .query = {NULL, ask_for_game, MEADOW__REPLY__KIND_GAME, answer_game_json, visit_fail}},
    {"/api/leaderboard/*", ON_SITE,
     .query = {refuse_bad_limit, ask_for_leaderboard, MEADOW__REPLY__KIND_LEADERBOARD,
               answer_leaderboard, visit_fail}},
    {"/metrics", ON_METRICS, .serve = serve_metrics},
    {"/healthz", ON_SITE | ON_METRICS, .serve = serve_health},
    {"/readyz", ON_SITE | ON_METRICS, .serve = serve_readiness},
};

static void dispatch(struct http *http, struct visit *visit, const char *path, unsigned ports) {
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        const char *rest = route->ports & ports ? request_match(route->path, path) : NULL;
        if (!rest) continue;
        if (route->serve)
            route->serve(http, visit, rest);
        else
            query_start(http, &route->query, visit, rest);
        return;
    }
    if (ports & ON_SITE)
        fail_as_page(visit, &NOT_FOUND, "missing.html");
    else
        visit_fail(visit, &NOT_FOUND);
}

void routes_serve_site(struct http *http, struct visit *visit, const char *path) {
    dispatch(http, visit, path, http->metrics.daemon ? ON_SITE : ON_SITE | ON_METRICS);
}

void routes_serve_metrics(struct http *http, struct visit *visit, const char *path) {
    dispatch(http, visit, path, ON_METRICS);
}
