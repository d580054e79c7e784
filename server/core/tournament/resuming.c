#include "resuming.h"

#include "entries.h"
#include "rounds.h"
#include "tournaments.h"

void tournament_resume(struct core *core, struct op *op, void *unused) {
    (void)unused;
    bool has_row = op->outcome == OUTCOME_OK || op->outcome == OUTCOME_TAKEN;
    struct tournament *tournament = has_row ? tournaments_take_in(core, &op->tournament) : NULL;
    if (!tournament || tournament_is_in(tournament, MEADOW__PHASE__PHASE_OVER)) return;
    if (op->tournament.organiser_barred) {
        rounds_stop(core, tournament, STOPPED_WITHOUT_ORGANISER);
        return;
    }
    for (size_t i = 0; i < entrant_count(tournament); i++)
        if (entrant_at(tournament, i)->barred)
            entry_end(core, tournament, (uint16_t)i, MEADOW__ENTRY__ENTRY_LEFT);
    rounds_go_on(core, tournament);
}

static void load_awake(struct core *core, struct op *op, void *unused) {
    (void)unused;
    if (core->stopping) return;
    for (size_t i = 0; i < op->tournaments.count; i++) {
        const char *key = op->tournaments.rows[i].key;
        if (!tournaments_find(core, key))
            commit_ask(core, OP_LOAD_TOURNAMENT, tournament_resume, NULL)->op->tournament.row.key =
                commit_keep(core, key);
    }
}

void tournaments_wake(struct core *core) {
    commit_ask(core, OP_AWAKE_TOURNAMENTS, load_awake, NULL);
}
