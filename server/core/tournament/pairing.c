#include "pairing.h"

#include "matching.h"

#include <stdlib.h>

size_t round_robin_waves(size_t entrant_count) {
    return 2 * (entrant_count - 1 + entrant_count % 2);
}

/* The circle method: all but one stand in a ring, and pair off across an axis that turns. */
size_t pair_round_robin(size_t entrant_count, size_t wave, struct pairing *out) {
    size_t ring = round_robin_waves(entrant_count) / 2, axis = wave % ring, count = 0;
    bool is_return = wave / ring % 2;
    for (size_t reach = 0; reach <= ring / 2; reach++) {
        size_t one = (axis + reach) % ring, other = reach ? (axis + ring - reach) % ring : ring;
        if (other == entrant_count) continue;
        bool swaps = ((reach ? reach : axis) % 2 == 1) != is_return;
        out[count++] = (struct pairing){.first = (uint16_t)(swaps ? other : one),
                                        .second = (uint16_t)(swaps ? one : other)};
    }
    return count;
}

enum { MAX_SEAT_LEAD = 2 };

struct candidate {
    uint16_t entrant; /* NO_ENTRANT stands for the bye, which one meets like an opponent. */
    uint32_t half_points;
    int seat_lead; /* First seats less second ones. */
    int last_seat; /* 1 for the first, -1 for the second, or 0. */
};

struct swiss {
    int count;
    struct candidate *candidates; /* Best first. */
    size_t side;
    uint8_t *met; /* A bit for each pair of entrants. The last on each side is the bye. */
    enum { MINDS_SEATS, MINDS_MEETINGS, MINDS_NOTHING } minds;
};

static size_t meeting_bit(const struct swiss *swiss, size_t one, size_t other) {
    size_t low = one < other ? one : other, high = one < other ? other : one;
    return low * swiss->side + (high == NO_ENTRANT ? swiss->side - 1 : high);
}

static void note_seat(struct candidate *candidate, int seat) {
    candidate->seat_lead += seat;
    candidate->last_seat = seat;
}

static int compare_candidates(const void *one, const void *other) {
    const struct candidate *a = one, *b = other;
    if (a->half_points != b->half_points) return a->half_points > b->half_points ? -1 : 1;
    return a->entrant - b->entrant;
}

static void list_candidates(struct swiss *swiss, struct history history, const bool *available) {
    struct candidate *all = swiss->candidates;
    struct place *places = standings_count(history);
    for (size_t i = 0; i < history.entrant_count; i++)
        all[i] = (struct candidate){.entrant = (uint16_t)i, .half_points = places[i].half_points};
    free(places);
    for (size_t i = 0; i < history.pairing_count; i++) {
        const struct pairing *past = &history.pairings[i];
        size_t bit = meeting_bit(swiss, past->first, past->second);
        swiss->met[bit / 8] |= (uint8_t)(1U << bit % 8);
        if (past->second == NO_ENTRANT) continue;
        note_seat(&all[past->first], 1);
        note_seat(&all[past->second], -1);
    }
    for (size_t i = 0; i < history.entrant_count; i++)
        if (available[i]) all[swiss->count++] = all[i];
    if (swiss->count % 2) all[swiss->count++] = (struct candidate){.entrant = NO_ENTRANT};
    qsort(all, (size_t)swiss->count, sizeof *all, compare_candidates);
}

static bool allows(const void *context, int one, int other) {
    const struct swiss *swiss = context;
    const struct candidate *a = &swiss->candidates[one], *b = &swiss->candidates[other];
    size_t bit = meeting_bit(swiss, a->entrant, b->entrant);
    if (swiss->minds <= MINDS_MEETINGS && swiss->met[bit / 8] >> bit % 8 & 1) return false;
    return swiss->minds > MINDS_SEATS || a->seat_lead * b->seat_lead < 0 ||
           abs(a->seat_lead) < MAX_SEAT_LEAD || abs(b->seat_lead) < MAX_SEAT_LEAD;
}

/* Below 0 for one who is due the first seat. */
static int seat_debt(const struct candidate *candidate) {
    return 3 * candidate->seat_lead + candidate->last_seat;
}

/* The closest below in points, and among those one who is due the other seat. */
static void pair_downward(const struct swiss *swiss, int *mates, int top) {
    const struct candidate *all = swiss->candidates;
    int best = UNMATCHED;
    uint32_t best_cost = UINT32_MAX;
    for (int other = top + 1; other < swiss->count; other++) {
        uint32_t cost = 2 * (all[top].half_points - all[other].half_points);
        if (cost >= best_cost) break;
        cost += seat_debt(&all[top]) * seat_debt(&all[other]) > 0;
        if (cost < best_cost && mates[other] == UNMATCHED && allows(swiss, top, other))
            best = other, best_cost = cost;
    }
    if (best != UNMATCHED) matching_join(mates, top, best);
}

/* The bye goes as low as it can. Then the leaders choose, and any dead end is mended from below. */
static void find_mates(struct swiss *swiss, int *mates) {
    int last = swiss->count - 1;
    for (int i = 0; i <= last; i++) mates[i] = UNMATCHED;
    for (int i = last - 1; i >= 0 && swiss->candidates[last].entrant == NO_ENTRANT; i--)
        if (mates[last] == UNMATCHED && allows(swiss, i, last)) matching_join(mates, i, last);
    for (int top = 0; top < last; top++)
        if (mates[top] == UNMATCHED) pair_downward(swiss, mates, top);
    for (; swiss->minds <= MINDS_NOTHING; swiss->minds++)
        matching_enlarge(mates, swiss->count, allows, swiss);
}

size_t pair_swiss(struct history history, const bool *available, struct pairing *out) {
    struct swiss swiss = {.side = history.entrant_count + 1};
    swiss.candidates = allocate(swiss.side * sizeof *swiss.candidates);
    swiss.met = allocate(swiss.side * swiss.side / 8 + 1);
    int *mates = allocate(swiss.side * sizeof *mates);
    list_candidates(&swiss, history, available);
    find_mates(&swiss, mates);
    size_t count = 0;
    for (int i = 0; i < swiss.count; i++) {
        if (mates[i] < i) continue;
        const struct candidate *high = &swiss.candidates[i], *low = &swiss.candidates[mates[i]];
        int order = seat_debt(high) - seat_debt(low);
        bool swaps = low->entrant != NO_ENTRANT && (order ? order > 0 : count % 2 == 1);
        out[count++] = (struct pairing){.first = (swaps ? low : high)->entrant,
                                        .second = (swaps ? high : low)->entrant};
    }
    free(mates);
    free(swiss.met);
    free(swiss.candidates);
    return count;
}
