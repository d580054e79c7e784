/* The tournaments in memory: their table, and their way to and from the store. */
#ifndef MEADOW_TOURNAMENTS_H
#define MEADOW_TOURNAMENTS_H

#include "tournament.h"

enum { MAX_TOURNAMENTS_IN_MEMORY = 2000 };

struct tournament *tournaments_find(struct core *core, const char *name);
/* Takes in what a load has brought. NULL if it is damaged, or is in memory already. */
struct tournament *tournaments_take_in(struct core *core, const struct op_tournament *loaded);
/* Takes one out of memory, and hangs up on its followers. */
void tournaments_drop(struct core *core, struct tournament *tournament);
/* Drops those that the commit has refused. Returns whether there were any. */
bool tournaments_drop_refused(struct core *core);
/* Returns whether there is space for another. */
bool tournaments_make_space(struct core *core);
/* Puts it last among those that have games to begin, or takes it out. */
void tournament_set_queued(struct core *core, struct tournament *tournament, bool queued);

struct changed_rows {
    struct run {
        size_t first, count;
    } entrants, pairings, acts;
};

/* Saves its facts and those rows in this batch, and owes its followers the news. */
void tournament_changed(struct core *core, struct tournament *tournament,
                        struct changed_rows changed);
/* For a change that is on disk already. */
void tournament_recount(struct core *core, struct tournament *tournament);
struct run tournament_add_act(struct core *core, struct tournament *tournament, struct act act);

/* Tells followers their news, forgets idle tournaments, and deletes those that never started. */
void tournaments_do_upkeep(struct core *core);
uint64_t tournaments_due_ms(const struct core *core);

#endif
