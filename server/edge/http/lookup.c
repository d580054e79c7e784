#include "lookup.h"

#include "pages.h"

#include <utlist.h>

enum { MAX_RUNNING = 4, STARTS_PER_PASS = 12 };

static unsigned status_of(const char *code) {
    static const struct {
        const char *code;
        unsigned status;
    } statuses[] = {{"no_such_room", 404}, {"no_such_game", 404}, {"no_such_record", 404},
                    {"bad_name", 404},     {"bad_cursor", 400},   {"too_large", 400},
                    {"damaged", 500}};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (strcmp(code, statuses[i].code) == 0) return statuses[i].status;
    return 503;
}

static const struct failure *why_unanswered(struct site *site) {
    const struct failure *trouble = site_trouble(site);
    return trouble ? trouble : http_port_refusal(&site->port, REFUSAL_BUSY);
}

static void fail(struct lookup *lookup, const struct failure *failure) {
    page_fail(lookup->exchange, failure, lookup->kind->page);
}

static void end_running(struct lookup *lookup) {
    if (lookup->inbox) inbox_free(lookup->inbox);
    DL_DELETE(lookup->site->lookups_running, lookup);
    lookup->site->running_count--;
    free(lookup);
}

static void on_event(void *owner, const Meadow__Event *event) {
    struct lookup *lookup = owner;
    if (event && event->kind_case != MEADOW__EVENT__KIND_REPLY) return;
    if (!event) {
        fail(lookup, why_unanswered(lookup->site));
    } else if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        const Meadow__Error *error = event->reply->error;
        fail(lookup, &(struct failure){status_of(error->code), error->code, error->message});
    } else {
        lookup->kind->answer(lookup, event->reply);
    }
    end_running(lookup);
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
    DL_APPEND(site->lookups_waiting, lookup);
    site->waiting_count++;
}

static struct lookup *leave_line(struct site *site) {
    struct lookup *lookup = site->lookups_waiting;
    DL_DELETE(site->lookups_waiting, lookup);
    site->waiting_count--;
    return lookup;
}

/* The shortcut may have opened meanwhile, as when a crowd comes to one room. */
static bool run(struct site *site, struct lookup *lookup) {
    struct core *core = engine_core(site->setup.engine);
    if (answer_at_once(lookup)) return false;
    if (core_backlogged(core) || !exchange_pay_for_lookup(lookup->exchange)) {
        fail(lookup, http_port_refusal(&site->port,
                                       core_backlogged(core) ? REFUSAL_BUSY : REFUSAL_TOO_FAST));
        return false;
    }
    DL_APPEND(site->lookups_running, lookup);
    site->running_count++;
    lookup->inbox = inbox_open(&site->inboxes, on_event, lookup);
    lookup->inbox->subscription = lookup->kind->ask(lookup, core);
    return true;
}

bool lookups_advance(struct site *site) {
    int started = 0;
    for (; site->lookups_waiting && site->running_count < MAX_RUNNING && started < STARTS_PER_PASS;
         started++) {
        struct lookup *lookup = leave_line(site);
        if (!run(site, lookup)) free(lookup);
    }
    return started > 0;
}

static bool must_give_up(const struct site *site, const struct lookup *lookup) {
    uint64_t limit_ms = site->setup.settings->http.request_s * 1000ULL;
    return lookup && (site_trouble(site) || site_now_ms(site) - lookup->started_ms > limit_ms);
}

void lookups_sweep(struct site *site) {
    for (struct lookup *late = site->lookups_running, *next; must_give_up(site, late);
         late = next) {
        next = late->next;
        on_event(late, NULL);
    }
    while (must_give_up(site, site->lookups_waiting)) {
        struct lookup *lookup = leave_line(site);
        fail(lookup, why_unanswered(site));
        free(lookup);
    }
}
