/* The truth about tournaments: the pairings that were committed, and what the record of each one's
 * game says. It takes no outcome from the core but an organiser's correction. */
#ifndef MEADOW_TOURNAMENT_LEDGER_H
#define MEADOW_TOURNAMENT_LEDGER_H

#include "ledger.h"

struct ledger_pairing {
    struct pairing stored;
    bool has_room;
    Meadow__Outcome recorded, correction;
};

struct ledger_tournament {
    uint64_t id;
    char key[TEXT_ROOM_SIZE];
    bool swiss, cancelled;
    Meadow__Phase phase;
    uint32_t rounds;
    struct entrant entrants[LEDGER_MAX_ACCOUNTS];
    struct buffer pairings; /* Of struct ledger_pairing. */
    struct ledger_tournament *next;
};

static inline size_t ledger_pairing_count(const struct ledger_tournament *tournament) {
    return tournament->pairings.size / sizeof(struct ledger_pairing);
}

struct ledger_pairing *ledger_pairing(const struct ledger_tournament *tournament, size_t index);
Meadow__Outcome ledger_outcome(const struct ledger_pairing *pairing);

/* Call after ledger_note_batch. Fails unless each pairing has one game, between its entrants. */
void ledger_note_tournaments(struct ledger *ledger, const struct batch *batch);

#endif
