#include "site.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { MAX_RUNNING = 4, STARTS_PER_PASS = PORT_MAX_HANDING_OVER - MAX_RUNNING };

ProtobufCBinaryData query_text(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static unsigned status_of(const char *code) {
    static const struct {
        const char *code;
        unsigned status;
    } statuses[] = {{"no_such_room", 404}, {"no_such_game", 404}, {"no_such_record", 404},
                    {"bad_name", 404},     {"bad_cursor", 400},   {"too_large", 400},
                    {"damaged", 500}};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (strcmp(code, statuses[i].code) == 0) return statuses[i].status;
    return MHD_HTTP_SERVICE_UNAVAILABLE;
}

static const struct failure *why_unanswered(struct http *http) {
    const struct failure *trouble = http_trouble(http);
    return trouble ? trouble : port_refusal(&http->site, REFUSAL_BUSY);
}

static void end_running(struct query *query) {
    struct queries *queries = &query->http->queries;
    if (query->guest) guest_close(query->guest);
    DL_DELETE(queries->running, query);
    queries->running_count--;
    free(query);
}

static void on_event(void *owner, const Meadow__Event *event) {
    struct query *query = owner;
    if (event && event->kind_case != MEADOW__EVENT__KIND_REPLY) return;
    const Meadow__Reply *reply = event ? event->reply : NULL;
    if (reply && reply->kind_case == query->kind->expected) {
        query->kind->answer(query, reply);
    } else if (reply && reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        const Meadow__Error *error = reply->error;
        query->kind->fail(query->visit,
                          &(struct failure){status_of(error->code), error->code, error->message});
    } else {
        query->kind->fail(query->visit, why_unanswered(query->http));
    }
    end_running(query);
}

static uint64_t now_ms(const struct http *http) {
    return uv_now(engine_loop(http->setup.engine));
}

void query_start(struct http *http, const struct query_kind *kind, struct visit *visit,
                 const char *subject) {
    if (http_trouble(http)) {
        kind->fail(visit, http_trouble(http));
        return;
    }
    struct query *query = allocate(sizeof *query);
    *query = (struct query){
        .http = http, .kind = kind, .visit = visit, .subject = subject, .started_ms = now_ms(http)};
    DL_APPEND(http->queries.waiting, query);
    http->queries.waiting_count++;
}

static struct query *leave_line(struct queries *queries) {
    struct query *query = queries->waiting;
    DL_DELETE(queries->waiting, query);
    queries->waiting_count--;
    return query;
}

/* Returns NULL once the query has a guest, or else why it cannot have one. */
static const struct failure *find_guest(struct http *http, struct query *query) {
    if (!http_trouble(http) && !core_backlogged(engine_core(http->setup.engine))) {
        if (!visit_pay_for_lookup(query->visit)) return port_refusal(&http->site, REFUSAL_TOO_FAST);
        query->guest = guest_open(&http->guests, on_event, query);
    }
    return query->guest ? NULL : why_unanswered(http);
}

static void run(struct http *http, struct query *query) {
    if (!http_trouble(http) && query->kind->shortcut && query->kind->shortcut(query)) {
        free(query);
        return;
    }
    const struct failure *failure = find_guest(http, query);
    if (failure) {
        query->kind->fail(query->visit, failure);
        free(query);
        return;
    }
    DL_APPEND(http->queries.running, query);
    http->queries.running_count++;
    query->kind->ask(query);
}

bool queries_advance(struct http *http) {
    struct queries *queries = &http->queries;
    int started = 0;
    for (; queries->waiting && queries->running_count < MAX_RUNNING && started < STARTS_PER_PASS;
         started++)
        run(http, leave_line(queries));
    return started > 0;
}

static const struct failure *why_give_up(const struct query *query) {
    struct http *http = query->http;
    bool late = now_ms(http) - query->started_ms > http->setup.settings->http.request_s * 1000ULL;
    return late || http_trouble(http) ? why_unanswered(http) : NULL;
}

void queries_sweep(struct http *http) {
    struct queries *queries = &http->queries;
    const struct failure *failure;
    for (struct query *query = queries->running, *next; query && (failure = why_give_up(query));
         query = next) {
        next = query->next;
        query->kind->fail(query->visit, failure);
        end_running(query);
    }
    while (queries->waiting && (failure = why_give_up(queries->waiting))) {
        struct query *query = leave_line(queries);
        query->kind->fail(query->visit, failure);
        free(query);
    }
}
