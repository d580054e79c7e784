#include "routes.h"

#include "metrics.h"
#include "pages.h"
#include "questions.h"
#include "server_json.h"
#include "tournament_questions.h"
#include "upgrade.h"
#include "watched_room.h"

static void answer_text(struct exchange *exchange, const char *text) {
    exchange_answer(exchange, 200, RESPONSE_TEXT, text, strlen(text));
}

/* ---- /watch/ROOM */

static bool wants_stream(const struct exchange *exchange) {
    return exchange->request.method != METHOD_HEAD && !page_is_wanted(exchange);
}

static void answer_spectator(struct lookup *lookup, struct watched_room *room) {
    struct exchange *exchange = lookup->exchange;
    bool events = request_accepts(&exchange->request, RESPONSE_EVENTS);
    enum stream_form text =
        request_flag(&exchange->request, "follow") ? STREAM_EVERY_GAME : STREAM_ONE_GAME;
    if (wants_stream(exchange))
        watched_room_join(room, exchange, events ? STREAM_EVENTS : text);
    else if (page_is_wanted(exchange))
        page_answer(exchange, 200);
    else
        exchange_answer(exchange, 200, events ? RESPONSE_EVENTS : RESPONSE_TEXT, NULL, 0);
}

/* A wrong secret goes on to the core, which answers it as it does a room that is not there. */
static bool join_if_watched(struct lookup *lookup) {
    struct watched_room *room = watched_room_find(lookup->site, lookup->subject,
                                                  request_secret(&lookup->exchange->request));
    if (room) answer_spectator(lookup, room);
    return room;
}

static void answer_entered(struct lookup *lookup) {
    if (join_if_watched(lookup)) return;
    struct watched_room *room = NULL;
    if (wants_stream(lookup->exchange)) {
        room = watched_room_open(lookup->site, lookup->inbox, lookup->found.entered);
        lookup->inbox = NULL;
    }
    answer_spectator(lookup, room);
}

/* ---- Finished games, players and tournaments */

static void answer_game(struct lookup *lookup) {
    if (page_is_wanted(lookup->exchange))
        page_answer(lookup->exchange, 200);
    else
        answer_record_text(lookup);
}

static void answer_player(struct lookup *lookup) {
    if (page_is_wanted(lookup->exchange))
        page_answer(lookup->exchange, 200);
    else
        answer_player_text(lookup);
}

static void answer_tournament(struct lookup *lookup) {
    if (page_is_wanted(lookup->exchange))
        page_answer(lookup->exchange, 200);
    else
        answer_standings_text(lookup);
}

/* ---- What needs no question to the core */

static void serve_page(struct site *site, struct exchange *exchange) {
    (void)site;
    page_answer(exchange, 200);
}

static void serve_asset(struct site *site, struct exchange *exchange) {
    (void)site;
    page_answer_asset(exchange, strrchr(exchange->request.path, '/') + 1);
}

static void serve_description(struct site *site, struct exchange *exchange) {
    exchange_answer_json(exchange, 200, json_of_server(site));
}

static void serve_websocket(struct site *site, struct exchange *exchange) {
    static const struct failure
        off = {403, "web_play_off",
               "Browsers can only watch here. To let them play, start meadowd with --web-play."},
        stopping = {503, "shutdown", ENGINE_STOPPING};
    const struct settings *settings = site->setup.settings;
    struct buffer answer = {0}, early = {0};
    const struct failure *failure = &off;
    if (settings->core.web_play)
        failure = players_are_accepted(site->setup.players)
                      ? upgrade_answer(&exchange->request, settings->web_url, &answer)
                      : &stopping;
    if (failure) {
        exchange_fail(exchange, failure);
        return;
    }
    struct socket *socket = exchange_hand_over(exchange, &early);
    players_adopt_websocket(site->setup.players, socket, (struct bytes){answer.data, answer.size},
                            (struct bytes){early.data, early.size});
    buffer_free(&answer);
    buffer_free(&early);
}

/* It looks nothing up, so it tells no one whether a private room exists. */
static void serve_invitation(struct site *site, struct exchange *exchange) {
    const char *room = strrchr(exchange->request.path, '/') + 1;
    const char *url = site->setup.settings->web_url;
    if (text_check_room(room, strlen(room))) {
        page_fail(exchange, &PAGE_NOT_FOUND, true);
        return;
    }
    if (page_is_wanted(exchange)) {
        page_answer(exchange, 200);
        return;
    }
    struct buffer text = {0};
    buffer_print(&text,
                 "This is a link to the Meadow room %s. Open it in a browser to %s.\n"
                 "To play in a terminal, give the whole link, in quotes: meadow join 'LINK'\n"
                 "To watch a public room: curl -N %s/watch/%s\n",
                 room, site->setup.settings->core.web_play ? "play" : "watch", url, room);
    answer_text(exchange, (char *)text.data);
    buffer_free(&text);
}

/* HAProxy takes a 404 to mean that it should keep a server's clients, and send it no more. */
static void serve_health(struct site *site, struct exchange *exchange) {
    static const struct failure worse_off = {404, "not_ready", "Use another node."};
    if (request_flag(&exchange->request, "balancer") && engine_is_worse_off(site->setup.engine))
        exchange_fail(exchange, &worse_off);
    else
        answer_text(exchange, "ok\n");
}

static void serve_readiness(struct site *site, struct exchange *exchange) {
    const char *why = site_why_not_ready(site);
    if (why)
        exchange_fail(exchange, &(struct failure){503, "not_ready", why});
    else
        answer_text(exchange, "ready\n");
}

enum route_ports { ON_SITE = 1, ON_METRICS = 2 };

static const struct route {
    const char *path; /* A pattern for request_match. */
    unsigned ports;
    http_router *serve; /* Or else a lookup. */
    struct lookup_kind lookup;
} routes[] = {
    {"/", ON_SITE, .serve = serve_page},
    {"/account", ON_SITE, .serve = serve_page},
    {"/games", ON_SITE, .serve = serve_page},
    {"/leaderboards", ON_SITE, .serve = serve_page},
    {"/leaderboards/*", ON_SITE, .serve = serve_page},
    {"/rules", ON_SITE, .serve = serve_page},
    {"/rules/*", ON_SITE, .serve = serve_page},
    {"/assets/*", ON_SITE, .serve = serve_asset},
    {"/watch/*", ON_SITE, .lookup = {join_if_watched, ask_to_watch, answer_entered, true}},
    {"/games/*", ON_SITE, .lookup = {NULL, ask_for_record, answer_game, true}},
    {"/ws", ON_SITE, .serve = serve_websocket},
    {"/api/server", ON_SITE, .serve = serve_description},
    {"/play/*", ON_SITE, .serve = serve_invitation},
    {"/players/*", ON_SITE, .lookup = {refuse_bad_paging, ask_for_player, answer_player, true}},
    {"/tournaments", ON_SITE, .serve = serve_page},
    {"/tournaments/*", ON_SITE, .lookup = {NULL, ask_for_standings, answer_tournament, true}},
    {"/api/tournaments", ON_SITE,
     .lookup = {refuse_bad_paging, ask_for_tournaments, answer_tournaments, false}},
    {"/api/tournaments/*", ON_SITE,
     .lookup = {refuse_bad_paging, ask_for_tournament, answer_tournament_json, false}},
    {"/api/rooms", ON_SITE, .lookup = {refuse_bad_paging, ask_for_rooms, answer_rooms, false}},
    {"/api/games", ON_SITE, .lookup = {refuse_bad_paging, ask_for_games, answer_games, false}},
    {"/api/games/*", ON_SITE, .lookup = {refuse_bad_paging, ask_for_replay, answer_replay, false}},
    {"/api/players/*", ON_SITE,
     .lookup = {refuse_bad_paging, ask_for_player, answer_player_json, false}},
    {"/api/leaderboard/*", ON_SITE,
     .lookup = {refuse_bad_paging, ask_for_leaderboard, answer_leaderboard, false}},
    {"/metrics", ON_METRICS, .serve = metrics_serve},
    {"/healthz", ON_SITE | ON_METRICS, .serve = serve_health},
    {"/readyz", ON_SITE | ON_METRICS, .serve = serve_readiness},
};

void routes_serve(struct site *site, struct exchange *exchange) {
    unsigned ports = exchange->port == &site->port ? ON_SITE : ON_METRICS;
    if (site->setup.listeners.metrics < 0) ports |= ON_METRICS;
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        const char *rest = request_match(&exchange->request, route->path);
        if (!rest || !(route->ports & ports)) continue;
        if (route->serve)
            route->serve(site, exchange);
        else
            lookup_start(site, &route->lookup, exchange, rest);
        return;
    }
    page_fail(exchange, &PAGE_NOT_FOUND, ports & ON_SITE);
}
