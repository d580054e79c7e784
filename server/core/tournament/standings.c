#include "standings.h"

#include <stdlib.h>
#include <string.h>

static bool is_among(const char *reason, const char *const *reasons) {
    while (*reasons && strcmp(*reasons, reason) != 0) reasons++;
    return *reasons != NULL;
}

static const char *const absences[] = {"forfeit", "abandoned", NULL};
static const char *const faults[] = {"timeout", "illegal_move", "crashed", NULL};

static uint32_t half_points(const struct pairing *pairing, uint16_t entrant) {
    if (pairing->outcome == MEADOW__OUTCOME__OUTCOME_DRAWN) return 1;
    return pairing->outcome == (entrant == pairing->first ? MEADOW__OUTCOME__OUTCOME_FIRST_WON
                                                          : MEADOW__OUTCOME__OUTCOME_SECOND_WON)
               ? 2
               : 0;
}

/* Not one that was called off. */
static bool is_game(const struct pairing *pairing) {
    return pairing->second != NO_ENTRANT && pairing->outcome != MEADOW__OUTCOME__OUTCOME_OPEN &&
           (pairing->outcome != MEADOW__OUTCOME__OUTCOME_NEITHER ||
            is_among(pairing->reason, absences));
}

static void count_game(struct place *place, const struct pairing *pairing) {
    uint32_t earned = half_points(pairing, place->entrant);
    bool lost_by_reason = !earned && !pairing->corrected;
    place->half_points += earned;
    place->games++;
    place->wins += earned == 2;
    place->draws += earned == 1;
    place->missed_last = lost_by_reason && is_among(pairing->reason, absences);
    bool forfeited = place->missed_last || (lost_by_reason && is_among(pairing->reason, faults));
    place->forfeits += forfeited;
    place->forfeits_in_a_row = forfeited ? place->forfeits_in_a_row + 1 : 0;
}

struct place *standings_count(struct history history) {
    struct place *places = allocate((history.entrant_count + 1) * sizeof *places);
    for (size_t i = 0; i < history.entrant_count; i++) places[i].entrant = (uint16_t)i;
    for (size_t i = 0; i < history.pairing_count; i++) {
        const struct pairing *pairing = &history.pairings[i];
        if (pairing->second == NO_ENTRANT) {
            places[pairing->first].byes++;
            places[pairing->first].half_points += half_points(pairing, pairing->first);
        } else if (is_game(pairing)) {
            count_game(&places[pairing->first], pairing);
            count_game(&places[pairing->second], pairing);
        }
    }
    return places;
}

static void add_tiebreak(struct place *place, const struct place *opponent,
                         const struct pairing *pairing, enum tiebreak tiebreak) {
    place->tiebreak_quarters +=
        opponent->half_points *
        (tiebreak == TIEBREAK_OPPONENTS ? 2 : half_points(pairing, place->entrant));
}

static int compare_merit(const struct place *one, const struct place *other) {
    if (one->half_points != other->half_points)
        return one->half_points > other->half_points ? -1 : 1;
    if (one->tiebreak_quarters != other->tiebreak_quarters)
        return one->tiebreak_quarters > other->tiebreak_quarters ? -1 : 1;
    return (int)other->wins - (int)one->wins;
}

static int compare_places(const void *one, const void *other) {
    int order = compare_merit(one, other);
    return order ? order : ((struct place *)one)->entrant - ((struct place *)other)->entrant;
}

struct place *standings_rank(struct history history, enum tiebreak tiebreak) {
    struct place *places = standings_count(history);
    for (size_t i = 0; i < history.pairing_count; i++) {
        const struct pairing *pairing = &history.pairings[i];
        if (!is_game(pairing)) continue;
        add_tiebreak(&places[pairing->first], &places[pairing->second], pairing, tiebreak);
        add_tiebreak(&places[pairing->second], &places[pairing->first], pairing, tiebreak);
    }
    qsort(places, history.entrant_count, sizeof *places, compare_places);
    for (size_t i = 0; i < history.entrant_count; i++)
        places[i].rank = i && !compare_merit(&places[i - 1], &places[i]) ? places[i - 1].rank
                                                                         : (uint16_t)(i + 1);
    return places;
}
