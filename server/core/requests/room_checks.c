#include "room_checks.h"

#include "audience.h"
#include "entering.h"
#include "loading.h"
#include "upkeep.h"

#include <utlist.h>

void call_await(struct call *call, struct room *room, call_step *resume) {
    struct session *session = call->session;
    call_wait(call, resume);
    session->awaited = room;
    DL_APPEND2(room->waiters, session, prev_waiter, next_waiter);
}

bool call_survives_arrival(struct call *call) {
    const struct room_news *news = call->arrival;
    if (news && news->arrival == ARRIVAL_ELSEWHERE) return !call_forward(call, news->owner);
    return !news || news->arrival != ARRIVAL_DAMAGED ||
           call_refuse(
               call, "damaged",
               "Room %s is damaged, or is for a game that this server lacks. Tell its operator.",
               news->room->name);
}

bool call_find_room(struct call *call, const char *name, call_step *resume) {
    struct room *room = rooms_find(call->core, name);
    if (room && room->status == ROOM_READY) {
        call->room = room;
        return true;
    }
    if (!call_survives_arrival(call)) return false;
    if (call->arrival && call->arrival->arrival == ARRIVAL_MISSING)
        return call_refuse_no_room(call, name);
    if (room || call_may_add_room(call)) call_await(call, rooms_fetch(call->core, name), resume);
    return false;
}

bool call_refuse_no_room(struct call *call, const char *name) {
    call->room = NULL;
    return call_refuse(
        call, "no_such_room",
        "There is no room called %s. Check the name; a private room needs its invite.", name);
}

bool call_may_add_room(struct call *call) {
    return rooms_make_space(call->core) ||
           call_refuse(call, "server_full", "The server has all the rooms it can hold. Try later.");
}

bool call_has_space(struct call *call) {
    uint32_t limit = call->core->settings->rooms_per_connection;
    return call->session->member_count < limit ||
           call_refuse(call, "too_many_rooms", "A connection can be in %u rooms. Leave one.",
                       limit);
}

bool call_may_enter(struct call *call, const char *name, ProtobufCBinaryData secret) {
    struct room *room = call->room;
    const struct account *account = call->session->account;
    if (!room_is_visible_to(room, call->session, secret)) return call_refuse_no_room(call, name);
    if (account && room_has_removed(room, account->person.account))
        return call_refuse(call, "removed", "The host of %s has removed you from it.", room->name);
    return session_member(call->session, room) || call_has_space(call);
}

struct seat *call_take_seat(struct call *call, bool eager) {
    struct game_error error;
    struct member *member = room_take_seat(call->core, call->room, call->session, eager, &error);
    if (member)
        call_answer_entered(call, member);
    else
        call_fail(call, &error);
    return member ? member_seat(member) : NULL;
}

void call_answer_entered(struct call *call, struct member *member) {
    Meadow__Entered entered = MEADOW__ENTERED__INIT;
    entered.room = call->room->name;
    entered.secret = (char *)room_secret(call->room);
    entered.seated = !member->reader.spectator;
    /* First, so that the client's node knows where the room is before it sends the next request. */
    outbox_add(call->core, OUTBOX_SUBSCRIBE, call->room, member, 0);
    call_answer(call, MEADOW__REPLY__KIND_ENTERED, &entered);
    member_show(call->core, member);
}

bool call_read_level(struct call *call, ProtobufCBinaryData text, enum ai_level *level) {
    return ai_level_parse((char *)text.data, text.len, level) ||
           call_refuse(call, "bad_option", "A bot's level is easy, normal or hard.");
}

bool call_names_current_game(const struct call *call, ProtobufCBinaryData game_id) {
    const char *current = call->room->game_id_text;
    return game_id.len == strlen(current) && memcmp(game_id.data, current, game_id.len) == 0;
}
