#include "requests.h"

#include "account_requests.h"
#include "barriers.h"
#include "handlers.h"
#include "look_ups.h"
#include "pacing.h"
#include "room_checks.h"
#include "timeouts.h"

/* Each includes the ones before it, but that a guest may be a member. */
enum needs { NEEDS_NOTHING, NEEDS_HELLO, NEEDS_ACCOUNT, NEEDS_MEMBER, NEEDS_SEAT };

struct request_kind {
    enum needs needs;
    call_step *handle;
    bool in_lobby; /* It concerns who is online, and only the lobby knows them all. */
    bool asks_for_game, in_tournament;
    bool looks_up; /* Its handler waits for the reader. */
    enum weight weight;
};

#define OF_TOURNAMENT(need, handler)                                                               \
    { need, .handle = (handler), .in_lobby = true, .in_tournament = true, .weight = WEIGHT_HEAVY }

static const struct request_kind request_kinds[] = {
    [MEADOW__REQUEST__KIND_HELLO] = {NEEDS_NOTHING, .handle = handle_hello},
    [MEADOW__REQUEST__KIND_MOVE] = {NEEDS_SEAT, .handle = handle_move, .weight = WEIGHT_MOVE},
    [MEADOW__REQUEST__KIND_PLAY] = {NEEDS_ACCOUNT, .handle = handle_play, .weight = WEIGHT_HEAVY},
    [MEADOW__REQUEST__KIND_JOIN] = {NEEDS_ACCOUNT, .handle = handle_join},
    [MEADOW__REQUEST__KIND_WATCH] = {NEEDS_HELLO, .handle = handle_watch},
    [MEADOW__REQUEST__KIND_RESIGN] = {NEEDS_SEAT, .handle = handle_resign},
    [MEADOW__REQUEST__KIND_ABORT] = {NEEDS_SEAT, .handle = handle_abort},
    [MEADOW__REQUEST__KIND_DECLINE_OFFER] = {NEEDS_SEAT, .handle = handle_decline_offer},
    [MEADOW__REQUEST__KIND_DRAW] = {NEEDS_SEAT, .handle = handle_draw},
    [MEADOW__REQUEST__KIND_AGAIN] = {NEEDS_SEAT, .handle = handle_again, .asks_for_game = true},
    [MEADOW__REQUEST__KIND_LEAVE] = {NEEDS_MEMBER, .handle = handle_leave},
    [MEADOW__REQUEST__KIND_DETACH] = {NEEDS_MEMBER, .handle = handle_detach},
    [MEADOW__REQUEST__KIND_SAY] = {NEEDS_MEMBER, .handle = handle_say},
    [MEADOW__REQUEST__KIND_ADD_BOT] = {NEEDS_SEAT, .handle = handle_add_bot},
    [MEADOW__REQUEST__KIND_REMOVE] = {NEEDS_MEMBER, .handle = handle_remove},
    [MEADOW__REQUEST__KIND_DECLINE] = {NEEDS_ACCOUNT, .handle = handle_decline},
    [MEADOW__REQUEST__KIND_LIST_ROOMS] = {NEEDS_HELLO, .handle = handle_list_rooms,
                                          .looks_up = true},
    [MEADOW__REQUEST__KIND_LIST_ONLINE] = {NEEDS_HELLO, .handle = handle_list_online,
                                           .in_lobby = true},
    [MEADOW__REQUEST__KIND_GET_PROFILE] = {NEEDS_HELLO, .handle = handle_get_profile,
                                           .looks_up = true, .in_lobby = true},
    [MEADOW__REQUEST__KIND_LIST_GAMES] = {NEEDS_HELLO, .handle = handle_list_games,
                                          .looks_up = true},
    [MEADOW__REQUEST__KIND_GET_GAME] = {NEEDS_HELLO, .handle = handle_get_game, .looks_up = true},
    [MEADOW__REQUEST__KIND_GET_LEADERBOARD] = {NEEDS_HELLO, .handle = handle_get_leaderboard,
                                               .looks_up = true},
    [MEADOW__REQUEST__KIND_GET_REPLAY] = {NEEDS_HELLO, .handle = handle_get_replay,
                                          .looks_up = true},
    [MEADOW__REQUEST__KIND_GET_RULES] = {NEEDS_HELLO, .handle = handle_get_rules,
                                         .weight = WEIGHT_HEAVY},
    [MEADOW__REQUEST__KIND_CREATE_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_ACCOUNT, handle_create_tournament),
    [MEADOW__REQUEST__KIND_FOLLOW_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_HELLO, handle_follow_tournament),
    [MEADOW__REQUEST__KIND_UNFOLLOW_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_HELLO, handle_unfollow_tournament),
    [MEADOW__REQUEST__KIND_ENTER_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_ACCOUNT, handle_enter_tournament),
    [MEADOW__REQUEST__KIND_LEAVE_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_ACCOUNT, handle_leave_tournament),
    [MEADOW__REQUEST__KIND_START_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_ACCOUNT, handle_start_tournament),
    [MEADOW__REQUEST__KIND_CANCEL_TOURNAMENT] =
        OF_TOURNAMENT(NEEDS_ACCOUNT, handle_cancel_tournament),
    [MEADOW__REQUEST__KIND_REMOVE_ENTRANT] = OF_TOURNAMENT(NEEDS_ACCOUNT, handle_remove_entrant),
    [MEADOW__REQUEST__KIND_CORRECT_RESULT] = OF_TOURNAMENT(NEEDS_ACCOUNT, handle_correct_result),
    [MEADOW__REQUEST__KIND_GET_TOURNAMENT] = OF_TOURNAMENT(NEEDS_HELLO, handle_get_tournament),
    [MEADOW__REQUEST__KIND_LIST_TOURNAMENTS] = {NEEDS_HELLO, .handle = handle_list_tournaments,
                                                .looks_up = true},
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
        return true;
    }
    const struct neighbours *neighbours = call->core->neighbours;
    uint32_t node =
        neighbours ? neighbours->locate(neighbours->context, call->session, name.data, name.len)
                   : 0;
    return !call_forward(call, node ? node : call->session->handed_to) &&
           call_refuse(call, "not_seated", "You are not in that room. Join or watch it first.");
}

static bool meet_needs(struct call *call, enum needs needs) {
    if (needs >= NEEDS_HELLO && !call->session->greeted)
        return call_refuse(call, "not_signed_in", "Send Hello first.");
    if (needs == NEEDS_ACCOUNT && !call->session->account)
        return call_refuse(call, "not_signed_in", "A guest can only look. Connect with a name.");
    if (needs < NEEDS_MEMBER) return true;
    if (!find_member(call)) return false;
    if (needs == NEEDS_SEAT && !member_seat(call->member))
        return call_refuse(call, "not_seated", "You are watching. Join the room to play.");
    /* A deadline that has passed counts, even if its timer has yet to fire. */
    timeouts_apply(call->core, call->room);
    call->seat = member_seat(call->member);
    return true;
}

static const struct request_kind *kind_of(const Meadow__Request *request) {
    size_t index = request->kind_case;
    return &request_kinds[index < COUNT_OF(request_kinds) ? index : 0];
}

static bool is_ready(struct call *call, const struct request_kind *kind) {
    if (!kind->handle)
        return call_refuse(call, "unknown_request", "This server is too old for that request.");
    if (call->session->bound_for) {
        call_await(call, call->session->bound_for, request_dispatch);
        return false;
    }
    return meet_needs(call, kind->needs) &&
           (!kind->in_tournament || call_may_use_new_feature(call, "A tournament")) &&
           !(kind->in_lobby && call_forward_to_lobby(call)) &&
           (!kind->asks_for_game || call_passes_blocks(call, true, request_dispatch));
}

void request_dispatch(struct call *call) {
    const struct request_kind *kind = kind_of(call->request);
    if (!is_ready(call, kind)) return;
    const struct rulebook *rulebook = call->core->host.rulebook;
    uint64_t worked_us = rulebook_work_us(rulebook);
    if (kind->looks_up)
        call_look_up(call, kind->handle);
    else
        kind->handle(call);
    call_pay_for_rules(call, rulebook_work_us(rulebook) - worked_us);
}

void request_admit(struct call *call) {
    const struct request_kind *kind = kind_of(call->request);
    if (call_keeps_pace(call, kind->looks_up ? WEIGHT_HEAVY : kind->weight, request_dispatch))
        request_dispatch(call);
}
