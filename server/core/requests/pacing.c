#include "pacing.h"

#include "accounts.h"
#include "allowance.h"
#include "shares.h"

enum {
    /* Turns and commits already pace moves, so bots can play fast within the limit. */
    MOVES_PER_REQUEST = 10,
    /* A share is this many connections' worth of requests, or one's worth of heavy ones. */
    CONNECTIONS_PER_SHARE = 5,
    MAX_WAIT_MS = 30000,
    /* An account may keep the rules busy for a twentieth of the time. */
    RULES_COST_FACTOR = 20,
};

static bool refuse(struct call *call) {
    return call_refuse(call, "rate_limited", "Slow down: the limit is %u requests a second.",
                       call->core->settings->requests_per_second);
}

bool call_keeps_pace(struct call *call, enum weight weight, call_step *resume) {
    struct core *core = call->core;
    struct session *session = call->session;
    unsigned per_request = weight == WEIGHT_MOVE ? MOVES_PER_REQUEST : 1;
    /* A first Hello is not held up by the guests at its address. */
    bool exempt = session->peer.trusted || session->kind == SESSION_REMOTE || !session->requests;
    if (!session_take_allowance(core, session, per_request)) return refuse(call);
    if (exempt) return true;

    uint64_t *allowance = weight == WEIGHT_MOVE && session->account
                              ? &session->account->moves
                              : &share_of(core, session->owner)->requests;
    if (*allowance > (core->real_ms + MAX_WAIT_MS) * 1000 + SESSION_BURST_US) return refuse(call);
    uint64_t cost_us = 1000000 / core->settings->requests_per_second / per_request /
                       (weight == WEIGHT_HEAVY ? 1 : CONNECTIONS_PER_SHARE);
    uint64_t due_ms = allowance_borrow(allowance, core->real_ms, cost_us, SESSION_BURST_US);
    if (due_ms <= core->real_ms) return true;
    call_wait(call, resume);
    deadline_set(&core->sessions->paced, &session->paced, due_ms);
    return false;
}

void call_pay_for_rules(struct call *call, uint64_t work_us) {
    struct core *core = call->core;
    struct session *session = call->session;
    if (!work_us || session->peer.trusted || !session->account) return;
    /* The share too, which outlives the account's connections. */
    uint64_t *allowances[] = {&session->account->moves, &share_of(core, session->owner)->requests};
    for (size_t i = 0; i < COUNT_OF(allowances); i++)
        allowance_borrow(allowances[i], core->real_ms, work_us * RULES_COST_FACTOR,
                         SESSION_BURST_US);
}
