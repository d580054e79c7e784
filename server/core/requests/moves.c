/* What a seated player can do about the game. */
#include "handlers.h"
#include "match.h"
#include "offers.h"
#include "room_checks.h"

static bool names_previous_game(const struct call *call, ProtobufCBinaryData game_id) {
    uint64_t previous = call->room->previous_game_id;
    return previous && id_parse(game_id.data, game_id.len) == previous;
}

static bool refuse_stale(struct call *call) {
    return call_refuse(call, "stale", "The game has moved on. Look at the board and try again.");
}

static bool is_in_play(struct call *call) {
    if (call->room->phase == MEADOW__PHASE__PHASE_WAITING)
        return call_refuse(call, "not_started", "The game has not started. Wait for an opponent.");
    if (call->room->phase == MEADOW__PHASE__PHASE_OVER)
        return call_refuse(call, "game_over", "The game is over. Ask for another with \"again\".");
    return true;
}

static bool has_not_forfeited(struct call *call) {
    return !seat_forfeit_reason(call->room, call->seat) ||
           call_refuse(call, "game_over", "You are out of this game. A bot is playing your seat.");
}

static bool is_on_turn(struct call *call) {
    const struct seat *turn = room_turn(call->room);
    if (seat_is_acting(call->room, call->seat)) return true;
    if (!turn) return call_refuse(call, "not_your_turn", "No one can move just now. Wait.");
    return call_refuse(call, "not_your_turn", "It is %s's turn. Wait for yours.",
                       turn->person.name);
}

static bool was_played(const struct call *call, uint16_t name) {
    const Meadow__Move *request = call->request->move;
    const struct room *room = call->room;
    const struct seat *seat = call->seat;
    if (call_names_current_game(call, request->game_id))
        return position_was_answered(&room->position, seat->player, request->ply,
                                     request->move.data, request->move.len);
    /* Where several act at once, others may have moved between the ply that it names and itself. */
    bool fits = room->terms.rules.scripted ? request->ply < seat->previous_ply
                                           : request->ply + 1ULL == seat->previous_ply;
    return names_previous_game(call, request->game_id) && fits && seat->previous_move == name;
}

void handle_move(struct call *call) {
    const Meadow__Move *request = call->request->move;
    const struct position *position = &call->room->position;
    struct seat *seat = call->seat;
    struct game_error error;
    uint16_t name;
    game_move move;
    if (!position_name_move(position, request->move.data, request->move.len, &name, &error)) {
        call_fail(call, &error);
    } else if (position_is_stale(position, seat->player, request->ply) ||
               !call_names_current_game(call, request->game_id)) {
        if (was_played(call, name))
            call_acknowledge(call);
        else
            refuse_stale(call);
    } else if (is_in_play(call) && has_not_forfeited(call) && is_on_turn(call)) {
        if (position_read_move(position, seat->player, request->move.data, request->move.len, &move,
                               &error) &&
            match_move(call->core, call->room, seat, move, &error))
            call_acknowledge(call);
        else
            call_fail(call, &error);
    }
}

static bool may_end_contest(struct call *call, const Meadow__GameRef *game) {
    if (call->room->terms.rules.open_seats)
        return call_refuse(call, "not_allowed", "No one wins or loses here. Leave when you like.");
    if (!call_names_current_game(call, game->game_id)) return refuse_stale(call);
    return is_in_play(call) && has_not_forfeited(call);
}

static const char *read_cause(struct call *call, ProtobufCBinaryData cause) {
    if (!cause.len) return "resigned";
    if (text_matches("illegal_move", cause.data, cause.len)) return "illegal_move";
    if (text_matches("crashed", cause.data, cause.len)) return "crashed";
    if (text_matches("timeout", cause.data, cause.len)) return is_on_turn(call) ? "timeout" : NULL;
    call_refuse(call, "bad_option", "A forfeit's cause is illegal_move, crashed or timeout.");
    return NULL;
}

void handle_resign(struct call *call) {
    const Meadow__GameRef *request = call->request->resign;
    const char *reason = may_end_contest(call, request) ? read_cause(call, request->cause) : NULL;
    if (!reason) return;
    char detail[INCIDENT_DETAIL_SIZE] = "";
    /* A record is public, so it must not become a way round a mute. */
    if (request->detail.len && call->session->account->muted_until_s <= call->core->unix_s)
        text_clean(detail, sizeof detail, (char *)request->detail.data, request->detail.len);
    match_forfeit_with_detail(call->core, call->room, call->seat, reason, detail);
    call_acknowledge(call);
}

void handle_abort(struct call *call) {
    if (!may_end_contest(call, call->request->abort)) return;
    if (room_fixture(call->room)) {
        call_refuse(call, "not_allowed", "A tournament's game cannot be aborted. Resign instead.");
        return;
    }
    if (!room_can_be_aborted(call->room)) {
        call_refuse(call, "not_allowed", "%s, so it is too late to abort. Resign, or offer a draw.",
                    room_is_under_way(call->room) ? "Everyone has moved"
                                                  : "Dice or secrets have been dealt");
        return;
    }
    match_abort_by(call->core, call->room, call->seat);
    call_acknowledge(call);
}

static bool opponent_has_moved_since(const struct call *call, uint32_t ply) {
    for (; ply < room_ply(call->room); ply++)
        if (position_history(&call->room->position, ply).player != call->seat->player) return true;
    return false;
}

void handle_draw(struct call *call) {
    if (!may_end_contest(call, call->request->draw)) return;
    if (call->room->player_count == 1) {
        call_refuse(call, "not_allowed", "There is no one to draw with. Resign to stop.");
        return;
    }
    if (opponent_has_moved_since(call, call->request->draw->ply)) {
        refuse_stale(call);
        return;
    }
    offer_draw(call->core, call->room, call->seat);
    call_acknowledge(call);
}

void handle_decline_offer(struct call *call) {
    if (!call_names_current_game(call, call->request->decline_offer->game_id)) {
        refuse_stale(call);
        return;
    }
    offers_decline(call->core, call->room, call->seat);
    call_acknowledge(call);
}

void handle_again(struct call *call) {
    ProtobufCBinaryData game_id = call->request->again->game_id;
    if (!call_names_current_game(call, game_id)) {
        if (names_previous_game(call, game_id))
            call_acknowledge(call);
        else
            refuse_stale(call);
        return;
    }
    if (call->room->phase != MEADOW__PHASE__PHASE_OVER) {
        call_refuse(call, "not_over", "This game is not over. Ask again when it is.");
        return;
    }
    struct game_error error;
    if (offer_again(call->core, call->room, call->seat, &error))
        call_acknowledge(call);
    else
        call_fail(call, &error);
}
