/* Play may wait more than once, and each wait names the step that follows it:
 *
 *   handle_play      a resent Play waits for the caller's rooms, then after_listing
 *   after_listing    takes back the seat that holds its ticket, or else find_or_create
 *   find_or_create   waits for a room that is loading, then after_loading;
 *                    or for the store to find an opponent who is offline, then starts again;
 *                    or for a new one to be stored, then after_creating
 *   after_creating   takes the seat, unless the name was taken, which is after_loading
 *   after_loading    looks again, now that the room is in memory or known not to be
 */
#include "barriers.h"
#include "challenges.h"
#include "commons.h"
#include "handlers.h"
#include "listings.h"
#include "look_ups.h"
#include "play_plan.h"
#include "room_checks.h"
#include "searches.h"

#include <stdio.h>

enum { SUFFIX_LENGTH = 6 };

static call_step find_or_create, after_loading, after_creating;

static void add_suffix(struct core *core, struct new_room *room) {
    char base[TEXT_ROOM_SIZE - SUFFIX_LENGTH - 1] = "", suffix[SUFFIX_LENGTH + 1];
    const char *from = *room->name ? room->name : room->terms.rules.name;
    memcpy(base, from, strnlen(from, sizeof base - 1));
    do {
        id_random_text(&core->host, suffix, SUFFIX_LENGTH);
        snprintf(room->name, sizeof room->name, "%s-%s", base, suffix);
    } while (rooms_find(core, room->name));
}

static void create(struct call *call, struct new_room *wanted) {
    struct core *core = call->core;
    if (*wanted->opponent.name && !challenge_find_opponent(call, wanted, find_or_create)) return;
    if (wanted->seeking && core->stats.seekers >= MAX_SEARCHES) {
        call_refuse(call, "server_full", "Too many people are looking for a game. Try soon.");
    } else if (*wanted->opponent.name && !challenge_take_allowance(core, call->session)) {
        call_refuse(call, "rate_limited", "Too many challenges. Wait a few seconds.");
    } else if (call_has_space(call) && call_may_add_room(call)) {
        struct game_error error;
        struct room *room = rooms_create(core, wanted, call->session, &error);
        if (!room) {
            call_fail(call, &error);
            return;
        }
        if (wanted->seeking) search_begin(core, room);
        call_await(call, room, after_creating);
    }
}

static void refuse_existing(struct call *call, const struct room *room) {
    call_refuse(call, "room_exists", "Room %s already exists. Choose another name.", room->name);
}

static void play_in_existing(struct call *call, const struct new_room *wanted) {
    struct room *room = call->room;
    if (!call_may_enter(call, wanted->name, call->request->play->secret)) return;
    struct seat *seat = room_seat_of(room, call->session->account->person.account);
    if (strcmp(room->terms.rules.name, wanted->terms.rules.name) != 0)
        call_refuse(call, "room_exists", "Room %s is for %s. Choose another name.", room->name,
                    room->terms.rules.title);
    else if (!seat && (wanted->with_bot || *wanted->opponent.name))
        refuse_existing(call, room);
    else if ((wanted->seeking || call_passes_blocks(call, true, find_or_create)) &&
             (seat = call_take_seat(call, true)) && wanted->ticket) {
        seat->ticket = wanted->ticket;
        room_set_queued(call->core, room, ROOMS_UNSAVED, true);
    }
}

static void find_or_create(struct call *call) {
    struct core *core = call->core;
    const struct account *account = call->session->account;
    struct play_plan plan;
    if (!play_plan_read(call, &plan)) return;
    struct new_room *wanted = &plan.room;
    if (plan.way == PLAY_IN_COMMONS &&
        !commons_choose(core, &wanted->terms.rules, account->person.account, wanted->name)) {
        call_refuse(call, "room_full", "Every open room is full. Make one with a name.");
        return;
    }
    if (plan.way == PLAY_IN_NEW_ROOM || plan.way == PLAY_ANYONE) add_suffix(core, wanted);
    struct room *room = plan.way == PLAY_ANYONE ? searches_find(core, account, &wanted->terms)
                                                : rooms_find(core, wanted->name);
    if (!room) {
        create(call, wanted);
    } else if (room->status == ROOM_LOADING) {
        call_await(call, room, after_loading);
    } else {
        if (plan.way == PLAY_ANYONE) search_withdraw(core, account, room);
        call->room = room;
        play_in_existing(call, wanted);
    }
}

static bool is_resent(const struct call *call) {
    return call->request->play->resent && play_ticket(call->request->play);
}

static bool holds_ticket(const struct call *call, const struct room *room) {
    const struct seat *seat = room_seat_of(room, call->session->account->person.account);
    return seat && seat->ticket == play_ticket(call->request->play);
}

/* The first Play may have lost its connection before its Challenge went out. */
static void take_seat_back(struct call *call) {
    if (call_may_enter(call, call->room->name, call->request->play->secret) &&
        call_take_seat(call, false) && *room_challenged(call->room) &&
        challenge_take_allowance(call->core, call->session))
        challenge_send(call->core, call->session, call->room);
}

static void after_listing(struct call *call) {
    const struct op_listing *listing = &call->op->listing;
    for (size_t i = 0; i < listing->count; i++) {
        const struct room *room = listing_room(call->core, listing, i);
        if (!room || !holds_ticket(call, room)) continue;
        if (call_find_room(call, listing->rows[i].key, after_loading)) take_seat_back(call);
        return;
    }
    find_or_create(call);
}

static void after_loading(struct call *call) {
    struct room *room = call->arrival->room;
    if (call->arrival->arrival == ARRIVAL_MISSING) {
        /* Pairing can move the seat to another room while the ticket is being looked for. */
        handle_play(call);
    } else if (room->status == ROOM_READY && is_resent(call) && holds_ticket(call, room)) {
        call->room = room;
        take_seat_back(call);
    } else if (call_survives_arrival(call)) {
        find_or_create(call);
    }
}

static void after_creating(struct call *call) {
    const Meadow__Play *play = call->request->play;
    struct room *room = call->arrival->room;
    enum arrival arrival = call->arrival->arrival;
    if (arrival == ARRIVAL_CREATED) {
        call->room = room;
        if (call_take_seat(call, false) && *room_challenged(room))
            challenge_send(call->core, call->session, room);
    } else if (arrival == ARRIVAL_OVER_QUOTA) {
        call_refuse(call, "too_many_rooms",
                    room->terms.rules.open_seats
                        ? "You have made %u rooms that are unfinished, or gardens that are kept. "
                          "Play in one of those."
                        : "You have made %u rooms that are unfinished. Finish or leave one first.",
                    call->core->settings->rooms_per_account);
    } else if (arrival == ARRIVAL_OVER_CHALLENGED) {
        call_refuse(call, "too_many_challenges",
                    "%s has too many challenges waiting. The most is %d from you, and %d in all.",
                    room_challenged(room), BATCH_MAX_CHALLENGES_FROM_ONE, BATCH_MAX_CHALLENGES);
    } else if (arrival == ARRIVAL_ELSEWHERE && play->opponent.len && play->room.len) {
        /* Only the lobby can make a challenge, so the room's node would send it back here. */
        refuse_existing(call, room);
    } else {
        after_loading(call);
    }
}

static void list_own_rooms(struct call *call) {
    call_read(call, OP_SEATED_ROOMS, after_listing)->listing.account =
        call->session->account->person.account;
}

void handle_play(struct call *call) {
    if (is_resent(call))
        call_look_up(call, list_own_rooms);
    else
        find_or_create(call);
}
