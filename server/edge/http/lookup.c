#include "lookup.h"

#include "pages.h"

#include <utlist.h>

enum { MAX_RUNNING = 4 };

static unsigned status_of(const char *code) {
    static const struct {
        const char *code;
        unsigned status;
    } statuses[] = {{"no_such_room", 404},      {"no_such_game", 404},   {"no_such_record", 404},
                    {"bad_name", 404},          {"no_such_player", 404}, {"bad_cursor", 400},
                    {"too_large", 400},         {"damaged", 500},        {"rules_failed", 500},
                    {"no_such_tournament", 404}};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (strcmp(code, statuses[i].code) == 0) return statuses[i].status;
    return 503;
}

static const struct failure *why_unanswered(struct site *site) {
    const struct failure *trouble = site_trouble(site);
    return trouble ? trouble : http_port_refusal(&site->port, REFUSAL_BUSY);
}

static void fail(struct lookup *lookup, const struct failure *failure) {
    page_fail(lookup->exchange, failure, lookup->kind->has_page);
}

static void end(struct lookup *lookup) {
    struct site *site = lookup->site;
    if (lookup->inbox) inbox_free(lookup->inbox);
    json_writer_free(&lookup->writer);
    arena_free(&lookup->found.arena);
    fair_turn_end(&lookup->turn);
    fair_turn_end(&lookup->writing_turn);
    DL_DELETE(site->lookups, lookup);
    if (lookup->running)
        site->running_count--;
    else
        site->waiting_count--;
    free(lookup);
}

static void start_writing(struct lookup *lookup) {
    inbox_free(lookup->inbox);
    lookup->inbox = NULL;
    lookup->writing_turn = fair_queue_join(&lookup->site->lookups_writing, FAIR_NO_KEY, lookup);
}

bool lookups_write(struct site *site) {
    struct lookup *lookup = fair_queue_start(&site->lookups_writing);
    if (!lookup) return false;
    const struct buffer *text = &lookup->writer.text;
    if (json_writer_step(&lookup->writer, &lookup->found)) {
        exchange_answer(lookup->exchange, 200, RESPONSE_JSON, text->data, text->size);
        end(lookup);
    } else {
        fair_turn_put_back(lookup->writing_turn);
    }
    return true;
}

/* The ban may have come while the lookup waited. */
static bool refuse_if_banned(struct lookup *lookup) {
    struct http_port *port = &lookup->site->port;
    bool banned = http_port_bans(port, lookup->exchange->socket);
    if (banned) fail(lookup, http_port_refusal(port, REFUSAL_BANNED));
    return banned;
}

/* Asks the next question, or else answers. */
static void go_on(struct lookup *lookup) {
    if (!refuse_if_banned(lookup)) {
        if (lookup->kind->ask(lookup)) return;
        lookup->kind->answer(lookup);
    }
    if (lookup->writer.fields)
        start_writing(lookup);
    else
        end(lookup);
}

static void on_event(void *owner, const Meadow__Event *event) {
    struct lookup *lookup = owner;
    if (event && event->kind_case != MEADOW__EVENT__KIND_REPLY) return;
    if (!event) {
        fail(lookup, why_unanswered(lookup->site));
    } else if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        const Meadow__Error *error = event->reply->error;
        fail(lookup, &(struct failure){status_of(error->code), error->code, error->message});
    } else if (!findings_add(&lookup->found, event->reply)) {
        fail(lookup, &(struct failure){500, "damaged", "What is stored cannot be read."});
    } else {
        go_on(lookup);
        return;
    }
    end(lookup);
}

static void on_room_event(void *owner, const Meadow__Event *event) {
    struct lookup *lookup = owner;
    bool has_state = event && event->kind_case == MEADOW__EVENT__KIND_STATE;
    bool gone = !event || event->kind_case == MEADOW__EVENT__KIND_LEFT ||
                (event->kind_case == MEADOW__EVENT__KIND_REPLY &&
                 event->reply->kind_case == MEADOW__REPLY__KIND_ERROR);
    if (!has_state && !gone) return;
    findings_add_state(&lookup->found, has_state ? event->state : NULL);
    go_on(lookup);
}

bool lookup_ask(struct lookup *lookup, Meadow__Request__KindCase kind, void *body) {
    struct site *site = lookup->site;
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.kind_case = kind;
    request.hello = body; /* Every member of the union is a pointer to a message. */
    if (lookup->inbox) inbox_free(lookup->inbox);
    lookup->inbox = inbox_open(&site->inboxes, on_event, lookup);
    lookup->inbox->subscription =
        core_look_up(engine_core(site->setup.engine), &request, inbox_keep, lookup->inbox);
    return true;
}

bool lookup_ask_for_state(struct lookup *lookup, const char *room, const char *secret) {
    struct site *site = lookup->site;
    inbox_free(lookup->inbox);
    lookup->inbox = inbox_open(&site->inboxes, on_room_event, lookup);
    lookup->inbox->subscription =
        core_subscribe(engine_core(site->setup.engine), room, secret, inbox_keep, lookup->inbox);
    return true;
}

static bool answer_at_once(struct lookup *lookup) {
    const struct failure *trouble = site_trouble(lookup->site);
    if (trouble) fail(lookup, trouble);
    return trouble || (lookup->kind->shortcut && lookup->kind->shortcut(lookup));
}

void lookup_start(struct site *site, const struct lookup_kind *kind, struct exchange *exchange,
                  const char *subject) {
    struct lookup start = {site, kind, exchange, subject, .started_ms = site_now_ms(site)};
    if (answer_at_once(&start)) return;
    struct lookup *lookup = memcpy(allocate(sizeof start), &start, sizeof start);
    lookup->turn = socket_queue(exchange->socket, &site->lookups_waiting, lookup);
    DL_APPEND(site->lookups, lookup);
    site->waiting_count++;
}

static const struct failure *why_not_now(struct lookup *lookup) {
    struct site *site = lookup->site;
    if (core_backlogged(engine_core(site->setup.engine))) return why_unanswered(site);
    if (exchange_pay_for_lookup(lookup->exchange)) return NULL;
    return http_port_refusal(&site->port, REFUSAL_TOO_FAST);
}

/* The shortcut may have opened meanwhile, as when a crowd comes to one room. */
bool lookups_start_one(struct site *site) {
    struct lookup *lookup =
        site->running_count < MAX_RUNNING ? fair_queue_start(&site->lookups_waiting) : NULL;
    if (!lookup) return false;
    const struct failure *failure = NULL;
    if (refuse_if_banned(lookup) || answer_at_once(lookup) || (failure = why_not_now(lookup))) {
        if (failure) fail(lookup, failure);
        end(lookup);
        return true;
    }
    site->waiting_count--;
    site->running_count++;
    lookup->running = true;
    lookup->kind->ask(lookup);
    return true;
}

void lookups_sweep(struct site *site) {
    uint64_t limit_ms = site->setup.settings->http.request_s * 1000ULL;
    for (struct lookup *lookup = site->lookups, *next; lookup; lookup = next) {
        if (!site_trouble(site) && site_now_ms(site) - lookup->started_ms <= limit_ms) return;
        next = lookup->next;
        fail(lookup, why_unanswered(site));
        end(lookup);
    }
}
