#include "call.h"

#include "allowance.h"
#include "outbox.h"

enum {
    MAX_PARKED = 128,
    MAX_REFUSED_IN_A_ROW = 200,
    BURST_US = 5 * 1000 * 1000,
    /* Turns and commits already pace moves, so bots can play fast within the limit. */
    MOVES_PER_REQUEST = 10,
};

/* Each includes the ones before it, but that a guest may be a member. */
enum needs { NEEDS_NOTHING, NEEDS_HELLO, NEEDS_ACCOUNT, NEEDS_MEMBER, NEEDS_SEAT };

struct request_kind {
    enum needs needs;
    void (*handle)(struct call *call);
    bool in_lobby; /* It concerns who is online, and only the lobby knows them all. */
};

static const struct request_kind request_kinds[] = {
    [MEADOW__REQUEST__KIND_HELLO] = {NEEDS_NOTHING, .handle = handle_hello},
    [MEADOW__REQUEST__KIND_MOVE] = {NEEDS_SEAT, .handle = handle_move},
    [MEADOW__REQUEST__KIND_PLAY] = {NEEDS_ACCOUNT, .handle = handle_play},
    [MEADOW__REQUEST__KIND_JOIN] = {NEEDS_ACCOUNT, .handle = handle_join},
    [MEADOW__REQUEST__KIND_WATCH] = {NEEDS_HELLO, .handle = handle_watch},
    [MEADOW__REQUEST__KIND_RESIGN] = {NEEDS_SEAT, .handle = handle_resign},
    [MEADOW__REQUEST__KIND_DRAW] = {NEEDS_SEAT, .handle = handle_draw},
    [MEADOW__REQUEST__KIND_AGAIN] = {NEEDS_SEAT, .handle = handle_again},
    [MEADOW__REQUEST__KIND_LEAVE] = {NEEDS_MEMBER, .handle = handle_leave},
    [MEADOW__REQUEST__KIND_DETACH] = {NEEDS_MEMBER, .handle = handle_detach},
    [MEADOW__REQUEST__KIND_SAY] = {NEEDS_MEMBER, .handle = handle_say},
    [MEADOW__REQUEST__KIND_ADD_BOT] = {NEEDS_SEAT, .handle = handle_add_bot},
    [MEADOW__REQUEST__KIND_REMOVE] = {NEEDS_MEMBER, .handle = handle_remove},
    [MEADOW__REQUEST__KIND_DECLINE] = {NEEDS_ACCOUNT, .handle = handle_decline},
    [MEADOW__REQUEST__KIND_LIST_ROOMS] = {NEEDS_HELLO, .handle = handle_list_rooms},
    [MEADOW__REQUEST__KIND_LIST_ONLINE] = {NEEDS_HELLO, .handle = handle_list_online,
                                           .in_lobby = true},
    [MEADOW__REQUEST__KIND_GET_PROFILE] = {NEEDS_HELLO, .handle = handle_get_profile,
                                           .in_lobby = true},
    [MEADOW__REQUEST__KIND_LIST_GAMES] = {NEEDS_HELLO, .handle = handle_list_games},
    [MEADOW__REQUEST__KIND_GET_GAME] = {NEEDS_HELLO, .handle = handle_get_game},
    [MEADOW__REQUEST__KIND_GET_LEADERBOARD] = {NEEDS_HELLO, .handle = handle_get_leaderboard},
    [MEADOW__REQUEST__KIND_BLOCK] = {NEEDS_ACCOUNT, .handle = handle_block, .in_lobby = true},
    [MEADOW__REQUEST__KIND_MAKE_LINK_CODE] = {NEEDS_ACCOUNT, .handle = handle_make_link_code},
    [MEADOW__REQUEST__KIND_LIST_KEYS] = {NEEDS_ACCOUNT, .handle = handle_list_keys},
    [MEADOW__REQUEST__KIND_REVOKE_KEY] = {NEEDS_ACCOUNT, .handle = handle_revoke_key,
                                          .in_lobby = true},
};

static ProtobufCBinaryData room_named_by(const Meadow__Request *request) {
    switch (request->kind_case) {
    case MEADOW__REQUEST__KIND_MOVE:
        return request->move->room;
    case MEADOW__REQUEST__KIND_DETACH:
        return request->detach->room;
    case MEADOW__REQUEST__KIND_SAY:
        return request->say->room;
    case MEADOW__REQUEST__KIND_ADD_BOT:
        return request->add_bot->room;
    case MEADOW__REQUEST__KIND_REMOVE:
        return request->remove->room;
    default: /* The others that need a room are all a GameRef. */
        return request->resign->room;
    }
}

static bool find_member(struct call *call) {
    ProtobufCBinaryData name = room_named_by(call->request);
    for (struct member *member = call->session->members; member; member = member->next_of_session) {
        if (!text_matches(member->room->name, name.data, name.len)) continue;
        call->member = member;
        call->room = member->room;
        call->seat = member_seat(member);
        return true;
    }
    return !call_forward_to_room(call, name) &&
           call_refuse(call, "not_seated", "You are not in that room. Join or watch it first.");
}

static bool meet_needs(struct call *call, enum needs needs) {
    if (needs >= NEEDS_HELLO && !call->session->greeted)
        return call_refuse(call, "not_signed_in", "Send Hello first.");
    if (needs == NEEDS_ACCOUNT && !call->session->account)
        return call_refuse(call, "not_signed_in", "A guest can only look. Connect with a name.");
    if (needs < NEEDS_MEMBER) return true;
    if (!find_member(call)) return false;
    if (needs == NEEDS_SEAT && !call->seat)
        return call_refuse(call, "not_seated", "You are watching. Join the room to play.");
    /* A deadline that has passed counts, even if its timer has yet to fire. */
    clocks_expire(call->core, call->room);
    return true;
}

static void dispatch(struct call *call) {
    size_t index = call->request->kind_case;
    if (index >= COUNT_OF(request_kinds) || !request_kinds[index].handle)
        call_refuse(call, "unknown_request", "This server is too old for that request.");
    else if (meet_needs(call, request_kinds[index].needs) &&
             !(request_kinds[index].in_lobby && call_forward_to_lobby(call)))
        request_kinds[index].handle(call);
}

static bool take_allowance(struct core *core, struct session *session, unsigned share) {
    uint64_t cost_us = 1000000 / core->settings->requests_per_second / share;
    if (session->peer.trusted || session->kind == SESSION_REMOTE ||
        allowance_take(&session->requests, core->real_ms, cost_us, BURST_US)) {
        session->refused_in_a_row = 0;
        return true;
    }
    if (++session->refused_in_a_row > MAX_REFUSED_IN_A_ROW)
        session_dismiss(core, session, "rate_limited", "You sent requests far too fast.", true);
    return false;
}

static void admit(struct call *call) {
    bool move = call->request->kind_case == MEADOW__REQUEST__KIND_MOVE;
    if (take_allowance(call->core, call->session, move ? MOVES_PER_REQUEST : 1))
        dispatch(call);
    else
        call_refuse(call, "rate_limited", "Slow down: the limit is %u requests a second.",
                    call->core->settings->requests_per_second);
}

static void run(struct call *call, const uint8_t *bytes, size_t size,
                void (*step)(struct call *call)) {
    struct core *core = call->core;
    arena_reset(&core->scratch);
    call->encoded = (struct bytes){(uint8_t *)bytes, size};
    call->request = arena_decode(&core->scratch, &meadow__request__descriptor, bytes, size);
    if (call->request) {
        step(call);
        return;
    }
    core_count_refusal(core, "bad_request");
    session_dismiss(core, call->session, "bad_request", "That was not a Request message.", false);
}

static void park(struct session *session, const uint8_t *bytes, size_t size) {
    buffer_append(&session->parked, &size, sizeof size);
    buffer_append(&session->parked, bytes, size);
    session->parked_count++;
}

/* Takes the first parked request one step further, then starts on those behind it. */
static void unpark(struct call call, void (*step)(struct call *call)) {
    struct session *session = call.session;
    session->waiting = false;
    while (session->parked_count) {
        size_t size;
        memcpy(&size, session->parked.data, sizeof size);
        run(&call, session->parked.data + sizeof size, size, step);
        if (session->waiting || session->closed) return;
        buffer_consume(&session->parked, sizeof size + size);
        session->parked_count--;
        call = (struct call){.core = call.core, .session = session};
        step = admit;
    }
    buffer_free(&session->parked);
}

void requests_resume(struct core *core, struct op *op) {
    unpark((struct call){.core = core, .session = op->session, .op = op}, op->resume);
}

void requests_retry(struct core *core, struct session *session, struct room *room,
                    enum arrival arrival) {
    unpark((struct call){.core = core, .session = session, .arrived = room, .arrival = arrival},
           dispatch);
}

static void do_nothing(struct call *call) {
    (void)call;
}

void core_forward_done(struct core *core, struct session *session) {
    unpark((struct call){.core = core, .session = session}, do_nothing);
}

void core_receive(struct core *core, struct session *session, const uint8_t *request, size_t size) {
    struct outlet *outlet = &session->outlet;
    if (session->closed || !outlet->connection) return;
    if (size == 0) {
        /* Not held for a commit: a heartbeat must show a live link even while the store is stuck.
         */
        if (take_allowance(core, session, 1) && !outlet->blocked)
            outlet->blocked = !outlet->transport->send(outlet->connection, request, 0);
    } else if (!session->waiting) {
        run(&(struct call){.core = core, .session = session}, request, size, admit);
        if (session->waiting) park(session, request, size);
    } else if (session->parked_count < MAX_PARKED) {
        park(session, request, size);
    } else {
        core_count_refusal(core, "rate_limited");
        session_dismiss(core, session, "rate_limited", "Too many requests await an answer.", true);
    }
}
