#include "searches.h"

#include "audience.h"
#include "leaving.h"
#include "match.h"
#include "seats.h"

#include <stdlib.h>
#include <utlist.h>

enum { FIRST_RANGE = 200, RANGE_PER_SECOND = 50, SWEEP_MS = 1000 };

/* NULL while the room is being stored. */
static const struct account *seeker_of(const struct room *room) {
    const struct member *member = room->seat_count ? room->seats[0].member : NULL;
    return member ? member->session->account : NULL;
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
    if (!seeker || seeker == account) return -1;
    const struct rules *rules = &room->terms.rules;
    int gap = abs(account_rating(seeker, rules) - account_rating(account, rules));
    uint64_t waited_ms = core->play_ms - room->search->since_ms;
    if ((uint64_t)gap > FIRST_RANGE + RANGE_PER_SECOND * waited_ms / 1000) return -1;
    bool barred =
        accounts_block(seeker, account) || room_has_removed(room, account->person.account);
    return barred ? -1 : gap;
}

struct room *searches_find(struct core *core, const struct account *account,
                           const struct terms *terms) {
    struct room *best = NULL, *loading = NULL;
    int best_distance = 0;
    for (struct search *search = core->lobby->searches; search; search = search->next) {
        struct room *room = search->room;
        if (!same_terms(&room->terms, terms)) continue;
        if (room->status == ROOM_LOADING) loading = room;
        if (seeker_of(room) == account) return room;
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
}

void search_withdraw(struct core *core, const struct account *account, const struct room *except) {
    struct search *search = core->lobby->searches;
    while (search && seeker_of(search->room) != account) search = search->next;
    if (search && search->room != except)
        room_close(core, search->room, "closed", "You started to look for another game.");
}

void search_update(struct core *core, struct room *room) {
    const struct account *seeker =
        room->seeking && room->status == ROOM_READY ? seeker_of(room) : NULL;
    if (!seeker && room->search) search_end(core, room);
    if (!seeker || room->search) return;
    search_withdraw(core, seeker, room);
    search_begin(core, room);
    core->lobby->sweep_due_ms = earlier(core->lobby->sweep_due_ms, core->real_ms + SWEEP_MS);
}

static void merge(struct core *core, struct room *into, struct room *from) {
    arena_reset(&core->scratch);
    struct session *session = from->seats[0].member->session;
    uint64_t ticket = from->seats[0].ticket;
    member_expel(core, from->seats[0].member, "paired", "An opponent was found.", into->name);
    room_close(core, from, "closed", "The player found an opponent in another room.");
    struct seat *seat = seat_add(core, into, session->account);
    seat->ticket = ticket;
    match_start_if_ready(core, into);
    struct member *member = member_enter(core, session, into, seat);
    room_changed(core, into);
    member_show(core, member);
    search_end(core, from);
    search_end(core, into);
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
        merge(core, search->room, partner);
    }
    core->lobby->sweep_due_ms = core->stats.seekers > 1 ? core->real_ms + SWEEP_MS : CORE_NEVER;
}
