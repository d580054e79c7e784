#include "session.h"

#include "allowance.h"
#include "goodbye.h"
#include "shares.h"

#include <utlist.h>

enum { MAX_PARKED = 128, MAX_REFUSED_IN_A_ROW = 200 };

struct session *session_open(struct core *core, enum session_kind kind,
                             const struct transport *transport, void *connection,
                             const struct peer *peer) {
    struct session *session = allocate(sizeof *session);
    *session = (struct session){.outlet = {.transport = transport,
                                           .connection = connection,
                                           .unbuffered = kind == SESSION_REMOTE},
                                .kind = kind,
                                .greeted = kind == SESSION_SUBSCRIPTION,
                                .owner = share_owner_of_address(peer->address),
                                .spectators = 1,
                                .peer = *peer};
    DL_APPEND(core->sessions->all, session);
    core->stats.sessions += kind == SESSION_CLIENT;
    return session;
}

void session_close(struct core *core, struct session *session) {
    if (session->closed) return;
    session->closed = true;
    session_note(core, session, SESSION_ENDED);
    deadline_set(&core->sessions->paced, &session->paced, CORE_NEVER);
    fair_turn_end(&session->turn);
    buffer_free(&session->parked);
    session->parked_count = 0;
    buffer_append(&core->sessions->newly_closed, &session, sizeof session);
}

void session_dismiss(struct core *core, struct session *session, const char *code,
                     const char *message, bool come_back) {
    if (session->closed) return;
    if (session->identified) {
        struct goodbye goodbye;
        session_tell(core, session, NULL, MEADOW__EVENT__KIND_GOODBYE,
                     goodbye_fill(&goodbye, code, message, come_back));
    }
    session_close(core, session);
    outbox_add(core, OUTBOX_HANG_UP, NULL, session, 0);
}

struct session *sessions_next_closed(struct core *core) {
    struct buffer *closed = &core->sessions->newly_closed;
    struct session *session = NULL;
    if (closed->size)
        memcpy(&session, closed->data + (closed->size -= sizeof session), sizeof session);
    return session;
}

void session_free(struct core *core, struct session *session) {
    DL_DELETE(core->sessions->all, session);
    core->stats.sessions -= session->kind == SESSION_CLIENT;
    outbox_add(core, OUTBOX_FREE_SESSION, NULL, session, 0);
}

void session_tell(struct core *core, struct session *session, struct room *room,
                  Meadow__Event__KindCase kind, const void *message) {
    if (!session->closed) outbox_add_event(core, OUTBOX_TELL, room, session, kind, message);
}

/* A remote session that is in no room hears the news from its own node. */
static bool hears_notices(const struct session *session) {
    return session->kind == SESSION_REMOTE ? session->members != NULL
                                           : session->identified || session->greeted;
}

void session_tell_pause(struct core *core, struct session *only, const char *why_paused) {
    Meadow__Notice notice = MEADOW__NOTICE__INIT;
    notice.code = why_paused ? "paused" : "resumed";
    notice.message = why_paused ? (char *)why_paused : "Play has resumed.";
    Meadow__Event event = MEADOW__EVENT__INIT, *events = &event;
    event.kind_case = MEADOW__EVENT__KIND_NOTICE;
    event.notice = &notice;
    Meadow__Envelope envelope = MEADOW__ENVELOPE__INIT;
    envelope.n_events = 1;
    envelope.events = &events;
    arena_reset(&core->scratch);
    struct bytes encoded = arena_encode(&core->scratch, &envelope.base);
    for (struct session *session = only ? only : core->sessions->all; session;
         session = only ? NULL : session->next)
        if (hears_notices(session)) fanout_tell(&core->fanout, &session->outlet, encoded);
    fanout_send_owed(&core->fanout);
}

void session_note(struct core *core, struct session *session, enum session_news news) {
    if (core->neighbours) core->neighbours->note(core->neighbours->context, session, news);
}

bool session_take_allowance(struct core *core, struct session *session, unsigned share) {
    uint64_t cost_us = 1000000 / core->settings->requests_per_second / share;
    if (session->peer.trusted || session->kind == SESSION_REMOTE ||
        allowance_take(&session->requests, core->real_ms, cost_us, SESSION_BURST_US)) {
        session->refused_in_a_row = 0;
        return true;
    }
    if (++session->refused_in_a_row > MAX_REFUSED_IN_A_ROW)
        session_dismiss(core, session, "rate_limited", "You sent requests far too fast.", true);
    return false;
}

void session_park(struct core *core, struct session *session, struct bytes request) {
    if (session->parked_count == MAX_PARKED) {
        count_refusal(core, "rate_limited");
        session_dismiss(core, session, "rate_limited", "Too many requests await an answer.", true);
        return;
    }
    buffer_append(&session->parked, &request.size, sizeof request.size);
    buffer_append(&session->parked, request.data, request.size);
    session->parked_count++;
}

struct bytes session_first_parked(const struct session *session) {
    struct bytes request = {.data = session->parked.data + sizeof request.size};
    memcpy(&request.size, session->parked.data, sizeof request.size);
    return request;
}

void session_drop_first_parked(struct session *session) {
    buffer_consume(&session->parked, sizeof(size_t) + session_first_parked(session).size);
    if (!--session->parked_count) buffer_free(&session->parked);
}
