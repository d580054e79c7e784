/* Replays what a store holds against the rules. */
#ifndef MEADOW_AUDIT_H
#define MEADOW_AUDIT_H

#include "store.h"

struct audit_totals {
    unsigned long long games, rooms, damaged;
};

/* Logs each game, room or tournament that is damaged. False if the store could not be read. */
bool audit_store(struct store *store, struct audit_totals *totals);

#endif
