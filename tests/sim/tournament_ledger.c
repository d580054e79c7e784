#include "tournament_ledger.h"

#include "scratch.h"
#include "stored.pb-c.h"

struct ledger_pairing *ledger_pairing(const struct ledger_tournament *tournament, size_t index) {
    REQUIRE(index < ledger_pairing_count(tournament), "%s has a pairing that was not committed",
            tournament->key);
    return (struct ledger_pairing *)(void *)tournament->pairings.data + index;
}

Meadow__Outcome ledger_outcome(const struct ledger_pairing *pairing) {
    return pairing->correction ? pairing->correction : pairing->recorded;
}

static struct ledger_tournament *find(const struct ledger *ledger, uint64_t id) {
    struct ledger_tournament *tournament = ledger->tournaments;
    while (tournament && tournament->id != id) tournament = tournament->next;
    REQUIRE(tournament, "a tournament was used before it was committed");
    return tournament;
}

static void note_creation(struct ledger *ledger, const struct tournament_row *row) {
    struct ledger_tournament *tournament = arena_take(&ledger->arena, sizeof *tournament);
    *tournament = (struct ledger_tournament){.id = row->id, .next = ledger->tournaments};
    snprintf(tournament->key, sizeof tournament->key, "%s", row->key);
    ledger->tournaments = tournament;
}

static bool has_entrant(const struct pairing *pairing, uint16_t entrant) {
    return entrant != NO_ENTRANT && (pairing->first == entrant || pairing->second == entrant);
}

static void check_is_due(const struct ledger_tournament *tournament, const struct pairing *added) {
    for (size_t i = 0; i < ledger_pairing_count(tournament); i++) {
        const struct ledger_pairing *known = ledger_pairing(tournament, i);
        const struct pairing *old = &known->stored;
        bool shares = has_entrant(old, added->first) || has_entrant(old, added->second);
        bool repeats = old->first == added->first && old->second == added->second;
        REQUIRE(!shares || ledger_outcome(known), "%s gave someone two games at once",
                tournament->key);
        REQUIRE(old->round != added->round || !(tournament->swiss ? shares : repeats),
                "%s repeated a pairing in round %u", tournament->key, added->round);
    }
}

static void note_pairing(struct ledger_tournament *tournament, size_t index,
                         const struct pairing *row) {
    if (index == ledger_pairing_count(tournament)) {
        check_is_due(tournament, row);
        struct ledger_pairing added = {.stored = *row};
        if (row->second == NO_ENTRANT)
            added.recorded = MEADOW__OUTCOME__OUTCOME_FIRST_WON;
        else if (!row->game_id) /* Its rules failed to set it up. */
            added.recorded = MEADOW__OUTCOME__OUTCOME_NEITHER;
        buffer_append(&tournament->pairings, &added, sizeof added);
    }
    const struct pairing *known = &ledger_pairing(tournament, index)->stored;
    REQUIRE(known->first == row->first && known->second == row->second &&
                known->game_id == row->game_id,
            "a pairing of %s was rewritten", tournament->key);
}

static void note_save(struct ledger_tournament *tournament, const struct op_tournament *save,
                      struct arena *arena) {
    const Meadow__StoredTournament *stored =
        arena_decode(arena, &meadow__stored_tournament__descriptor, save->row.record.data,
                     save->row.record.size);
    REQUIRE(stored && save->phase >= tournament->phase, "%s went back in time", tournament->key);
    tournament->phase = save->phase;
    tournament->swiss = strcmp(stored->described->format, "swiss") == 0;
    tournament->cancelled = stored->described->cancelled;
    tournament->rounds = stored->described->rounds;
    const struct entrant *entrants = save->entrants.items;
    for (size_t i = 0; i < save->entrants.count; i++)
        tournament->entrants[save->entrants.first + i] = entrants[i];
    const struct pairing *pairings = save->pairings.items;
    for (size_t i = 0; i < save->pairings.count; i++)
        note_pairing(tournament, save->pairings.first + i, &pairings[i]);
    const struct act *acts = save->acts.items;
    for (size_t i = 0; i < save->acts.count; i++)
        if (acts[i].kind == MEADOW__ACT__KIND__CORRECTED)
            ledger_pairing(tournament, acts[i].subject)->correction = acts[i].outcome;
}

static void note_room(const struct ledger *ledger, const struct op_room *op, struct arena *arena) {
    const Meadow__StoredRoom *stored = arena_decode(arena, &meadow__stored_room__descriptor,
                                                    op->row.record.data, op->row.record.size);
    const struct ledger_tournament *tournament = find(ledger, op->tournament);
    struct ledger_pairing *pairing = ledger_pairing(tournament, stored->pairing);
    REQUIRE(!pairing->has_room && pairing->stored.game_id == stored->game_id,
            "a pairing of %s was given a second game", tournament->key);
    pairing->has_room = true;
    REQUIRE(stored->players[0]->account == tournament->entrants[pairing->stored.first].account &&
                stored->players[1]->account == tournament->entrants[pairing->stored.second].account,
            "%s seats others than its pairing names", op->row.key);
}

static Meadow__Outcome read_outcome(const Meadow__Result *result) {
    if (result->winner == 1) return MEADOW__OUTCOME__OUTCOME_FIRST_WON;
    if (result->winner == 2) return MEADOW__OUTCOME__OUTCOME_SECOND_WON;
    static const char *const unplayed[] = {"aborted", "abandoned", "forfeit", "cancelled",
                                           "closed"};
    for (size_t i = 0; i < COUNT_OF(unplayed); i++)
        if (strcmp(result->reason, unplayed[i]) == 0) return MEADOW__OUTCOME__OUTCOME_NEITHER;
    return MEADOW__OUTCOME__OUTCOME_DRAWN;
}

static void note_record(const struct ledger *ledger, const struct finished_game *finished) {
    const struct ledger_tournament *tournament = find(ledger, finished->tournament);
    struct ledger_pairing *pairing = ledger_pairing(tournament, finished->pairing);
    REQUIRE(!pairing->recorded && pairing->stored.game_id == finished->id,
            "a pairing of %s has two records", tournament->key);
    pairing->recorded = read_outcome(finished->record->result);
}

static void check_have_rooms(const struct ledger_tournament *tournament) {
    for (size_t i = 0; i < ledger_pairing_count(tournament); i++) {
        const struct ledger_pairing *pairing = ledger_pairing(tournament, i);
        REQUIRE(pairing->has_room == (pairing->stored.game_id != 0),
                "a pairing of %s was committed without its game", tournament->key);
    }
}

void ledger_note_tournaments(struct ledger *ledger, const struct batch *batch) {
    struct arena arena = scratch_borrow();
    for (const struct op *op = batch->first; op; op = op->next) {
        if (op->outcome != OUTCOME_OK) continue;
        if (op->kind == OP_CREATE_TOURNAMENT) note_creation(ledger, &op->tournament.row);
        if (op->kind == OP_SAVE_TOURNAMENT && !batch_refuses(batch, op->tournament.row.id))
            note_save(find(ledger, op->tournament.row.id), &op->tournament, &arena);
        if (op->kind == OP_SAVE_ROOM && !batch_refuses(batch, op->room.row.id) &&
            op->room.finished && op->room.finished->tournament)
            note_record(ledger, op->room.finished);
    }
    /* Rooms come before their pairings in the batch. */
    for (const struct op *op = batch->first; op; op = op->next)
        if (op->kind == OP_CREATE_ROOM && op->outcome == OUTCOME_OK && op->room.tournament)
            note_room(ledger, &op->room, &arena);
    scratch_return(&arena);
    for (const struct ledger_tournament *each = ledger->tournaments; each; each = each->next)
        check_have_rooms(each);
}
