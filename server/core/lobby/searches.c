#include "searches.h"

#include "audience.h"
#include "handover.h"
#include "leaving.h"
#include "match.h"
#include "seats.h"

#include <stdlib.h>
#include <utlist.h>

enum { FIRST_RANGE = 200, RANGE_PER_SECOND = 50, SWEEP_MS = 1000 };

/* The first who is there. NULL while the room is being stored. */
static const struct account *seeker_of(const struct room *room) {
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member) return room->seats[i].member->session->account;
    return NULL;
}

/* NULL unless they have a seat, and are there. */
static struct seat *seat_of_seeker(const struct room *room, const struct account *account) {
    struct seat *seat = room_seat_of(room, account->person.account);
    return seat && seat->member ? seat : NULL;
}

static bool is_barred(const struct room *room, const struct account *account) {
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (seat->member && accounts_block(seat->member->session->account, account)) return true;
    return room_has_removed(room, account->person.account);
}

static bool same_terms(const struct terms *one, const struct terms *other) {
    return rules_equal(&one->rules, &other->rules) && one->base_ms == other->base_ms &&
           one->increment_ms == other->increment_ms && one->move_ms == other->move_ms &&
           one->rated == other->rated;
}

/* The difference in rating, or -1 if the account may not be paired into the room yet. */
static int distance(const struct core *core, const struct room *room,
                    const struct account *account) {
    const struct account *seeker = seeker_of(room);
    if (!seeker || room_seat_of(room, account->person.account)) return -1;
    const struct rules *rules = &room->terms.rules;
    int gap = abs(account_rating(seeker, rules) - account_rating(account, rules));
    uint64_t waited_ms = core->play_ms - room->search->since_ms;
    if ((uint64_t)gap > FIRST_RANGE + RANGE_PER_SECOND * waited_ms / 1000) return -1;
    return is_barred(room, account) ? -1 : gap;
}

struct room *searches_find(struct core *core, const struct account *account,
                           const struct terms *terms) {
    struct room *best = NULL, *loading = NULL;
    int best_distance = 0;
    for (struct search *search = core->lobby->searches; search; search = search->next) {
        struct room *room = search->room;
        if (!same_terms(&room->terms, terms)) continue;
        if (room->status == ROOM_LOADING) loading = room;
        if (seat_of_seeker(room, account)) return room;
        int gap = distance(core, room, account);
        if (gap >= 0 && (!best || gap < best_distance)) best = room, best_distance = gap;
    }
    return best ? best : loading;
}

void search_begin(struct core *core, struct room *room) {
    room->search = allocate(sizeof *room->search);
    *room->search = (struct search){.room = room, .since_ms = core->play_ms};
    DL_APPEND(core->lobby->searches, room->search);
    core->stats.seekers++;
}

static void search_end(struct core *core, struct room *room) {
    DL_DELETE(core->lobby->searches, room->search);
    free(room->search);
    room->search = NULL;
    core->stats.seekers--;
    handover_begin(core, room);
}

void search_withdraw(struct core *core, const struct account *account, const struct room *except) {
    static const char why[] = "You started to look for another game.";
    struct search *search = core->lobby->searches;
    while (search && (search->room == except || !seat_of_seeker(search->room, account)))
        search = search->next;
    if (!search) return;
    struct seat *seat = seat_of_seeker(search->room, account);
    if (search->room->seat_count == 1) {
        room_close(core, search->room, "closed", why);
    } else {
        member_expel(core, seat->member, "closed", why, NULL);
        seat_forfeit(core, search->room, seat);
    }
}

void search_update(struct core *core, struct room *room) {
    const struct account *seeker =
        room->seeking && room->status == ROOM_READY ? seeker_of(room) : NULL;
    if (!seeker && room->search) search_end(core, room);
    if (!seeker || (room->search && room->seat_count == 1)) return;
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (seat->member) search_withdraw(core, seat->member->session->account, room);
    if (room->search) return;
    search_begin(core, room);
    core->lobby->sweep_due_ms = earlier(core->lobby->sweep_due_ms, core->real_ms + SWEEP_MS);
}

/* Moves the seeker of one room into the other. Any more there follow in later sweeps. */
static void move_seeker(struct core *core, struct room *into, struct room *from) {
    arena_reset(&core->scratch);
    struct seat *old = seat_of_seeker(from, seeker_of(from));
    struct session *session = old->member->session;
    uint64_t ticket = old->ticket;
    member_expel(core, old->member, "paired", "An opponent was found.", into->name);
    if (from->seat_count == 1)
        room_close(core, from, "closed", "The player found an opponent in another room.");
    else
        seat_forfeit(core, from, old);
    seats_remove_unready(core, into);
    struct seat *seat = seat_add(core, into, session->account);
    seat->ticket = ticket;
    match_start_if_ready(core, into);
    struct member *member = member_enter(core, session, into, seat);
    room_changed(core, into);
    member_show(core, member);
    if (!seeker_of(from)) search_end(core, from);
    if (!into->seeking) search_end(core, into);
}

static struct room *closest_later(const struct core *core, const struct room *room) {
    struct room *best = NULL;
    int best_distance = 0;
    for (struct search *search = room->search->next; search; search = search->next) {
        struct room *other = search->room;
        if (!same_terms(&room->terms, &other->terms) || !seeker_of(other)) continue;
        int gap = distance(core, room, seeker_of(other));
        if (gap >= 0 && (!best || gap < best_distance)) best = other, best_distance = gap;
    }
    return best;
}

void searches_sweep(struct core *core) {
    for (struct search *search = core->lobby->searches, *next; search; search = next) {
        struct room *partner = closest_later(core, search->room);
        next = search->next;
        if (!partner) continue;
        if (next == partner->search) next = partner->search->next;
        move_seeker(core, search->room, partner);
    }
    core->lobby->sweep_due_ms = core->stats.seekers > 1 ? core->real_ms + SWEEP_MS : CORE_NEVER;
}
