/* Coming into rooms that exist. */
#include "outbox.h"
#include "call.h"

#include <sodium.h>

static bool is_expected(const struct room *room, const struct account *account) {
    return account && (room_seat_of(room, account->person.account) ||
                       room->host.account == account->person.account ||
                       strcmp(room_challenged(room), account->person.name) == 0);
}

bool call_may_enter(struct call *call, ProtobufCBinaryData secret) {
    struct room *room = call->room;
    const struct account *account = call->session->account;
    size_t length = strlen(room_secret(room));
    bool invited = secret.len == length && length &&
                   sodium_memcmp(secret.data, room_secret(room), length) == 0;
    if (length && !invited && !is_expected(room, account) && !session_member(call->session, room))
        return call_refuse_no_room(call, room->key);
    if (account && room_has_removed(room, account->person.account))
        return call_refuse(call, "removed", "The host of %s has removed you from it.", room->name);
    return session_member(call->session, room) || call_has_space(call);
}

bool call_has_space(struct call *call) {
    uint32_t limit = call->core->settings->rooms_per_connection;
    return call->session->member_count < limit ||
           call_refuse(call, "too_many_rooms", "A connection can be in %u rooms. Leave one.",
                       limit);
}

static void answer_entered(struct call *call, struct member *member) {
    Meadow__Entered entered = MEADOW__ENTERED__INIT;
    entered.room = call->room->name;
    entered.secret = (char *)room_secret(call->room);
    entered.seated = !member->reader.spectator;
    /* First, so that a visitor's node knows where the room is before it sends the next request. */
    outbox_subscribe(call->core, member);
    call_answer(call, MEADOW__REPLY__KIND_ENTERED, &entered);
    member_show(call->core, member);
}

static struct seat *longest_away(const struct room *room, const struct seat *except) {
    struct seat *longest = NULL;
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (seat != except && !seat->member && seat->person.account > 0 &&
            (!longest || seat->departure < longest->departure))
            longest = seat;
    return longest;
}

/* Once a contest is over, those who went away do not keep the room from those who want to play. */
static void clear_absent(struct core *core, struct room *room, int64_t account) {
    for (struct seat *away; (away = longest_away(room, room_seat_of(room, account)));)
        seat_remove(core, room, away);
    seats_remove_lone_bots(core, room);
}

static struct seat *find_new_seat(struct call *call) {
    struct room *room = call->room;
    const struct account *account = call->session->account;
    const struct game *game = room->terms.game;
    if (*room_challenged(room) && !is_expected(room, account)) {
        call_refuse(call, "room_full", "The seat in %s is kept for %s. You can watch.", room->name,
                    room_challenged(room));
        return NULL;
    }
    if (room->seat_count == game->max_players) {
        struct seat *away = game->open_seats ? longest_away(room, NULL) : NULL;
        if (!away) {
            call_refuse(call, "room_full", "Room %s has no free seat. You can watch it.",
                        room->name);
            return NULL;
        }
        seat_remove(call->core, room, away);
    }
    return seat_add(call->core, room, &account->person, account_rating(account, game));
}

struct seat *call_take_seat(struct call *call, bool eager) {
    struct core *core = call->core;
    struct room *room = call->room;
    int64_t account = call->session->account->person.account;
    bool over = room->phase == MEADOW__PHASE__PHASE_OVER, contest = !room->terms.game->open_seats;
    bool shut_out =
        !room_seat_of(room, account) && room->seat_count == room->terms.game->max_players;
    if (over && contest && (eager || shut_out)) clear_absent(core, room, account);

    struct seat *seat = room_seat_of(room, account);
    bool newcomer = !seat,
         arrives = !seat || !seat->member || seat->member->session != call->session;
    if (newcomer && !(seat = find_new_seat(call))) return NULL;
    struct member *member = member_enter(core, call->session, room, seat);
    if (over && newcomer && contest) {
        match_next(core, room);
    } else if (over && eager) {
        seat->wants_again = true;
        match_next_if_agreed(core, room);
    }
    match_start_if_ready(core, room);
    clocks_expire(core, room);
    if (newcomer || (over && eager))
        room_changed(core, room);
    else if (arrives)
        room_publish(core, room);
    answer_entered(call, member);
    return member_seat(member);
}

static bool find_and_check(struct call *call, ProtobufCBinaryData text,
                           ProtobufCBinaryData secret) {
    char name[TEXT_ROOM_SIZE];
    return call_read_room(call, text, name) && call_find_room(call, name) &&
           call_may_enter(call, secret);
}

void handle_join(struct call *call) {
    const Meadow__Join *join = call->request->join;
    if (!find_and_check(call, join->room, join->secret)) return;
    if (join->resume && !room_seat_of(call->room, call->session->account->person.account))
        call_refuse(call, "not_seated", "Your seat in %s is gone. Join again for a new one.",
                    call->room->name);
    else
        call_take_seat(call, false);
}

void handle_watch(struct call *call) {
    if (find_and_check(call, call->request->watch->room, call->request->watch->secret))
        answer_entered(call, member_enter(call->core, call->session, call->room, NULL));
}
