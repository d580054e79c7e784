/* Someone who wants any opponent waits in a room of their own. It is in the queue only while they
 * are connected, and each account has at most one there. */
#include "context.h"

#include <stdlib.h>

enum { FIRST_RANGE = 200, RANGE_PER_SECOND = 50, SWEEP_MS = 1000 };

bool pairing_names_commons(const char *name) {
    const char *dash = strrchr(name, '-');
    if (!dash || dash[1 + strspn(dash + 1, "0123456789")]) return false;
    const struct game *game = game_find(name, (size_t)(dash - name), NULL);
    return game && game->open_seats;
}

static struct room *next_seeker(const struct room *room) {
    return room->links[ROOMS_SEEKING].next;
}

/* NULL while the room is being stored. */
static const struct account *seeker_of(const struct room *room) {
    const struct member *member = room->seat_count ? room->seats[0].member : NULL;
    return member ? member->session->account : NULL;
}

static bool same_terms(const struct terms *one, const struct terms *other) {
    return one->game == other->game && one->base_ms == other->base_ms &&
           one->increment_ms == other->increment_ms && one->rated == other->rated &&
           memcmp(&one->options, &other->options, sizeof one->options) == 0;
}

/* The difference in rating, or -1 if the account may not be paired into the room yet. */
static int distance(const struct core *core, const struct room *room,
                    const struct account *account) {
    const struct account *seeker = seeker_of(room);
    if (!seeker || seeker == account) return -1;
    const struct game *game = room->terms.game;
    int gap = abs(account_rating(seeker, game) - account_rating(account, game));
    uint64_t waited_ms = core->play_ms - room->turn_started_ms;
    if ((uint64_t)gap > FIRST_RANGE + RANGE_PER_SECOND * waited_ms / 1000) return -1;
    bool barred =
        accounts_block(seeker, account) || room_has_removed(room, account->person.account);
    return barred ? -1 : gap;
}

struct room *pairing_find(struct core *core, const struct account *account,
                          const struct terms *terms) {
    struct room *best = NULL, *loading = NULL;
    int best_distance = 0;
    for (struct room *room = core->lists[ROOMS_SEEKING]; room; room = next_seeker(room)) {
        if (!same_terms(&room->terms, terms)) continue;
        if (room->status == ROOM_LOADING) loading = room;
        if (seeker_of(room) == account) return room;
        int gap = distance(core, room, account);
        if (gap >= 0 && (!best || gap < best_distance)) best = room, best_distance = gap;
    }
    return best ? best : loading;
}

void pairing_withdraw(struct core *core, const struct account *account, const struct room *except) {
    struct room *room = core->lists[ROOMS_SEEKING];
    while (room && seeker_of(room) != account) room = next_seeker(room);
    if (room && room != except)
        rooms_close(core, room, "closed", "You started to look for another game.");
}

void pairing_update(struct core *core, struct room *room) {
    const struct account *seeker = room->seeking ? seeker_of(room) : NULL;
    if (seeker && !room_is_listed_in(room, ROOMS_SEEKING)) {
        room->turn_started_ms = core->play_ms;
        core->pairing_due_ms = earlier(core->pairing_due_ms, core->real_ms + SWEEP_MS);
        pairing_withdraw(core, seeker, room);
    }
    room_set_listed(core, room, ROOMS_SEEKING, seeker != NULL);
}

static void merge(struct core *core, struct room *into, struct room *from) {
    arena_reset(&core->scratch);
    struct session *session = from->seats[0].member->session;
    uint64_t ticket = from->seats[0].ticket;
    member_expel(core, from->seats[0].member, "paired", "An opponent was found.", into->name);
    rooms_close(core, from, "closed", "The player found an opponent in another room.");
    struct seat *seat = seat_add(core, into, &session->account->person,
                                 account_rating(session->account, into->terms.game));
    seat->ticket = ticket;
    match_start_if_ready(core, into);
    struct member *member = member_enter(core, session, into, seat);
    room_changed(core, into);
    member_show(core, member);
}

static struct room *closest_later(const struct core *core, const struct room *room) {
    struct room *best = NULL;
    int best_distance = 0;
    for (struct room *other = next_seeker(room); other; other = next_seeker(other)) {
        if (!same_terms(&room->terms, &other->terms) || !seeker_of(other)) continue;
        int gap = distance(core, room, seeker_of(other));
        if (gap >= 0 && (!best || gap < best_distance)) best = other, best_distance = gap;
    }
    return best;
}

void pairing_sweep(struct core *core) {
    for (struct room *room = core->lists[ROOMS_SEEKING], *next; room; room = next) {
        struct room *partner = closest_later(core, room);
        next = next_seeker(room);
        if (!partner) continue;
        if (next == partner) next = next_seeker(partner);
        merge(core, room, partner);
    }
    core->pairing_due_ms = core->stats.seekers > 1 ? core->real_ms + SWEEP_MS : CORE_NEVER;
}
