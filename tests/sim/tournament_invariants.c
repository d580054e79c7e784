#include "invariants.h"

#include "scratch.h"
#include "tournament_ledger.h"
#include "tournament_messages.h"
#include "tournaments.h"

struct recount {
    uint32_t wins, draws, byes;
};

static struct recount recount(const struct ledger_tournament *tournament, uint32_t entrant) {
    struct recount count = {0};
    for (size_t i = 0; i < ledger_pairing_count(tournament); i++) {
        const struct ledger_pairing *pairing = ledger_pairing(tournament, i);
        bool first = pairing->stored.first == entrant, second = pairing->stored.second == entrant;
        Meadow__Outcome outcome = ledger_outcome(pairing);
        if (pairing->stored.second == NO_ENTRANT)
            count.byes += first;
        else if (outcome == MEADOW__OUTCOME__OUTCOME_DRAWN)
            count.draws += first || second;
        else
            count.wins += (first && outcome == MEADOW__OUTCOME__OUTCOME_FIRST_WON) ||
                          (second && outcome == MEADOW__OUTCOME__OUTCOME_SECOND_WON);
    }
    return count;
}

static size_t count_field(const struct ledger_tournament *tournament) {
    size_t count = 0;
    for (size_t i = 0; i < LEDGER_MAX_ACCOUNTS; i++) count += tournament->entrants[i].took_part;
    return count;
}

static void check_places(const struct ledger_tournament *known, struct tournament *held) {
    struct arena arena = scratch_borrow();
    const Meadow__TournamentPage *page =
        describe_tournament_page(held, NO_ENTRANT, MEADOW__GET_TOURNAMENT__PART__PLACES, 0, &arena);
    REQUIRE(page->n_places == count_field(known), "the standings of %s lack someone", known->key);
    for (size_t i = 0; i < page->n_places; i++) {
        const Meadow__Place *place = page->places[i];
        struct recount count = recount(known, place->entrant - 1);
        REQUIRE(place->wins == count.wins && place->draws == count.draws &&
                    place->byes == count.byes &&
                    place->points == count.wins + count.byes + count.draws / 2.0,
                "the standings of %s differ from a recount of its records", known->key);
        REQUIRE(!i || page->places[i - 1]->points >= place->points,
                "the standings of %s are out of order", known->key);
    }
    scratch_return(&arena);
}

static size_t count_open(const struct ledger_tournament *tournament) {
    size_t count = 0;
    for (size_t i = 0; i < ledger_pairing_count(tournament); i++)
        count += !ledger_outcome(ledger_pairing(tournament, i));
    return count;
}

void check_tournaments_at_rest(const struct ledger *ledger, const struct rig *rig) {
    for (const struct ledger_tournament *known = ledger->tournaments; known; known = known->next) {
        struct tournament *held;
        HASH_FIND_STR(rig->core->tournaments->by_key, known->key, held);
        if (held) check_places(known, held);
        bool is_full = core_stats(rig->core)->rooms >= rig->settings.core.rooms_in_memory;
        REQUIRE(known->phase != MEADOW__PHASE__PHASE_PLAYING ||
                    (held && (count_open(known) || is_full)),
                "%s has stalled", known->key);
    }
}

void check_stored_tournaments(const struct ledger *ledger, const struct rig *rig) {
    struct sql *sql = store_sql(rig->store);
    for (const struct ledger_tournament *known = ledger->tournaments; known; known = known->next) {
        SQL_RUN(sql, "SELECT outcome FROM pairings WHERE tournament = ?1 ORDER BY number",
                sql_id(known->id));
        for (size_t i = 0; i < ledger_pairing_count(known); i++)
            REQUIRE(sql_row(sql) && sql_get_int(sql, 0) == ledger_outcome(ledger_pairing(known, i)),
                    "a stored outcome of %s differs from its record", known->key);
    }
}

void check_tournaments_ended(const struct ledger *ledger) {
    for (const struct ledger_tournament *known = ledger->tournaments; known; known = known->next) {
        REQUIRE(known->phase != MEADOW__PHASE__PHASE_PLAYING, "%s never ended", known->key);
        for (size_t i = 0; i < ledger_pairing_count(known); i++)
            REQUIRE(ledger_pairing(known, i)->recorded, "a game of %s has no record", known->key);
        if (known->swiss || known->cancelled || known->phase != MEADOW__PHASE__PHASE_OVER) continue;
        size_t field = count_field(known);
        REQUIRE(ledger_pairing_count(known) == field * (field - 1) * known->rounds,
                "the round robin %s left out a pairing", known->key);
    }
}
