#include "routes.h"

#include "json.h"
#include "lookup.h"
#include "metrics.h"
#include "pages.h"
#include "record.h"
#include "upgrade.h"
#include "watched_room.h"

#include <sodium.h>

static void answer_text(struct exchange *exchange, const char *text) {
    exchange_answer(exchange, 200, RESPONSE_TEXT, text, strlen(text));
}

static const char *argument(const struct lookup *lookup, const char *name) {
    return request_argument(&lookup->exchange->request, name);
}

static bool flag(const struct lookup *lookup, const char *name) {
    return request_flag(&lookup->exchange->request, name);
}

static ProtobufCBinaryData borrow(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static struct subscription *ask(struct lookup *lookup, struct core *core,
                                Meadow__Request__KindCase kind, void *body) {
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.kind_case = kind;
    request.hello = body; /* Every member of the union is a pointer to a message. */
    return core_look_up(core, &request, inbox_keep, lookup->inbox);
}

/* ---- /watch/ROOM */

static bool wants_stream(const struct exchange *exchange) {
    return exchange->request.method != METHOD_HEAD && !page_is_wanted(exchange);
}

static void answer_spectator(struct lookup *lookup, struct watched_room *room) {
    struct exchange *exchange = lookup->exchange;
    bool events = request_accepts(&exchange->request, RESPONSE_EVENTS);
    enum stream_form text = flag(lookup, "follow") ? STREAM_EVERY_GAME : STREAM_ONE_GAME;
    if (wants_stream(exchange))
        watched_room_join(room, exchange, events ? STREAM_EVENTS : text);
    else if (page_is_wanted(exchange))
        page_answer(exchange, 200, "watch.html");
    else
        exchange_answer(exchange, 200, events ? RESPONSE_EVENTS : RESPONSE_TEXT, NULL, 0);
}

/* A wrong secret goes on to the core, which answers it as it does a room that is not there. */
static bool join_if_watched(struct lookup *lookup) {
    struct watched_room *room =
        watched_room_find(lookup->site, lookup->subject, argument(lookup, "secret"));
    if (room) answer_spectator(lookup, room);
    return room;
}

static struct subscription *ask_to_watch(struct lookup *lookup, struct core *core) {
    return core_subscribe(core, lookup->subject, argument(lookup, "secret"), inbox_keep,
                          lookup->inbox);
}

static void answer_entered(struct lookup *lookup, const Meadow__Reply *reply) {
    if (join_if_watched(lookup)) return;
    struct watched_room *room = NULL;
    if (wants_stream(lookup->exchange)) {
        room = watched_room_open(lookup->site, lookup->inbox, reply->entered);
        lookup->inbox = NULL;
    }
    answer_spectator(lookup, room);
}

/* ---- Finished games */

static struct subscription *ask_for_game(struct lookup *lookup, struct core *core) {
    Meadow__GetGame request = MEADOW__GET_GAME__INIT;
    request.game_id = borrow(lookup->subject);
    request.secret = borrow(argument(lookup, "secret"));
    return ask(lookup, core, MEADOW__REQUEST__KIND_GET_GAME, &request);
}

static void answer_game(struct lookup *lookup, const Meadow__Reply *reply) {
    struct arena arena = {0};
    if (page_is_wanted(lookup->exchange))
        page_answer(lookup->exchange, 200, "replay.html");
    else
        answer_text(lookup->exchange, record_format(&arena, reply->game));
    arena_free(&arena);
}

/* ---- Lists */

static bool refuse_bad_limit(struct lookup *lookup) {
    static const struct failure bad_limit = {400, "bad_limit",
                                             "The limit is a whole number from 1 to 100."};
    bool bad = !request_limit(&lookup->exchange->request, &(uint32_t){0});
    if (bad) exchange_fail(lookup->exchange, &bad_limit);
    return bad;
}

static Meadow__Page read_page(const struct lookup *lookup) {
    Meadow__Page page = MEADOW__PAGE__INIT;
    page.cursor = borrow(argument(lookup, "cursor"));
    request_limit(&lookup->exchange->request, &page.limit);
    return page;
}

static struct subscription *ask_for_rooms(struct lookup *lookup, struct core *core) {
    Meadow__Page page = read_page(lookup);
    Meadow__ListRooms request = MEADOW__LIST_ROOMS__INIT;
    request.page = &page;
    request.with_states = flag(lookup, "states");
    return ask(lookup, core, MEADOW__REQUEST__KIND_LIST_ROOMS, &request);
}

static struct subscription *ask_for_leaderboard(struct lookup *lookup, struct core *core) {
    Meadow__Page page = read_page(lookup);
    Meadow__GetLeaderboard request = MEADOW__GET_LEADERBOARD__INIT;
    request.page = &page;
    request.game = borrow(lookup->subject);
    return ask(lookup, core, MEADOW__REQUEST__KIND_GET_LEADERBOARD, &request);
}

/* ---- What needs no question to the core */

static void serve_lobby(struct site *site, struct exchange *exchange) {
    (void)site;
    page_answer(exchange, 200, "lobby.html");
}

static void serve_asset(struct site *site, struct exchange *exchange) {
    (void)site;
    page_answer(exchange, 200, strrchr(exchange->request.path, '/') + 1);
}

static void serve_description(struct site *site, struct exchange *exchange) {
    const struct settings *settings = site->setup.settings;
    char fingerprint[NOISE_FINGERPRINT_SIZE], key[2 * NOISE_KEY_BYTES + 1];
    noise_fingerprint(site->setup.key->public_key, fingerprint);
    sodium_bin2hex(key, sizeof key, site->setup.key->public_key, NOISE_KEY_BYTES);
    exchange_answer_json(exchange, 200,
                         json_pack("{s:s?, s:i, s:s, s:s, s:s, s:s, s:b, s:o}", "advertise",
                                   *settings->advertise ? settings->advertise : NULL, "port",
                                   site->players_port, "address", site->players_address,
                                   "fingerprint", fingerprint, "key", key, "url", settings->web_url,
                                   "web_play", settings->core.web_play, "games", json_of_games()));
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

static void serve_health(struct site *site, struct exchange *exchange) {
    (void)site;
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
    {"/", ON_SITE, .serve = serve_lobby},
    {"/assets/*", ON_SITE, .serve = serve_asset},
    {"/watch/*", ON_SITE, .lookup = {join_if_watched, ask_to_watch, answer_entered, "watch.html"}},
    {"/games/*", ON_SITE, .lookup = {NULL, ask_for_game, answer_game, "replay.html"}},
    {"/ws", ON_SITE, .serve = serve_websocket},
    {"/api/server", ON_SITE, .serve = serve_description},
    {"/api/rooms", ON_SITE, .lookup = {refuse_bad_limit, ask_for_rooms, lookup_answer_json}},
    {"/api/games/*", ON_SITE, .lookup = {NULL, ask_for_game, lookup_answer_json}},
    {"/api/leaderboard/*", ON_SITE,
     .lookup = {refuse_bad_limit, ask_for_leaderboard, lookup_answer_json}},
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
    page_fail(exchange, &PAGE_NOT_FOUND, ports & ON_SITE ? "missing.html" : NULL);
}
