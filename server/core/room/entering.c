#include "entering.h"

#include "audience.h"
#include "match.h"
#include "offers.h"
#include "seats.h"
#include "timeouts.h"

#include <sodium.h>

static bool is_expected(const struct room *room, const struct account *account) {
    return account && (room_seat_of(room, account->person.account) ||
                       room->host.account == account->person.account ||
                       strcmp(room_challenged(room), account->person.name) == 0);
}

bool room_is_visible_to(const struct room *room, const struct session *session,
                        ProtobufCBinaryData secret) {
    size_t length = strlen(room_secret(room));
    return !length ||
           (secret.len == length && sodium_memcmp(secret.data, room_secret(room), length) == 0) ||
           is_expected(room, session->account) || session_member(session, room);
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

static bool free_a_seat(struct core *core, struct room *room, const struct account *account,
                        struct game_error *error) {
    if (*room_challenged(room) && !is_expected(room, account))
        return game_fail(error, "room_full", "The seat in %s is kept for %s. You can watch.",
                         room->name, room_challenged(room));
    if (*room_challenged(room) && room->seat_count && !seat_is_ready(room, room->seats))
        return game_fail(error, "not_online", "%s has gone, so the challenge has lapsed.",
                         room->host.name);
    if (!room_is_full(room)) {
        seats_remove_unready(core, room);
        return true;
    }
    struct seat *away = room->terms.rules.open_seats ? longest_away(room, NULL) : NULL;
    if (!away)
        return game_fail(error, "room_full", "Room %s has no free seat. You can watch it.",
                         room->name);
    seat_remove(core, room, away);
    return true;
}

struct member *room_take_seat(struct core *core, struct room *room, struct session *session,
                              bool eager, struct game_error *error) {
    int64_t account = session->account->person.account;
    bool over = room->phase == MEADOW__PHASE__PHASE_OVER, contest = !room->terms.rules.open_seats;
    bool shut_out = !room_seat_of(room, account) && room_is_full(room);
    if (room_fixture(room) && !room_seat_of(room, account)) {
        game_fail(error, "room_full", "Room %s is a tournament's. You can watch it.", room->name);
        return NULL;
    }
    if (over && contest && !room_fixture(room) && (eager || shut_out))
        clear_absent(core, room, account);

    struct seat *seat = room_seat_of(room, account);
    bool newcomer = !seat, arrives = !seat || !seat->member || seat->member->session != session;
    if (newcomer && !free_a_seat(core, room, session->account, error)) return NULL;
    if (newcomer) seat = seat_add(core, room, session->account);
    struct member *member = member_enter(core, session, room, seat);
    if (over && newcomer && contest) {
        match_next(core, room, NULL);
    } else if (over && eager) {
        offer_again_quietly(core, room, seat, NULL);
    }
    match_start_if_ready(core, room);
    timeouts_apply(core, room);
    if (newcomer || (over && eager))
        room_changed(core, room);
    else if (arrives)
        room_publish(core, room);
    return member;
}
