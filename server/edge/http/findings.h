/* What the core has answered for one HTTP request, which may take several questions. No I/O. */
#ifndef MEADOW_HTTP_FINDINGS_H
#define MEADOW_HTTP_FINDINGS_H

#include "arena.h"
#include "record.h"

/* Starts zeroed. Each is NULL until a Reply has held one. */
struct findings {
    struct arena arena;
    Meadow__Entered *entered;
    Meadow__RoomList *rooms;
    Meadow__Leaderboard *leaderboard;
    Meadow__Profile *profile;
    Meadow__GameList *games;
    Meadow__GameRecord *record; /* With the history of all its pages so far. */
    Meadow__Replay *replay;
    struct record_replay *positions; /* Of a built-in game, once they have been worked out. */
};

/* Keeps a copy. Returns false if it is too large to, or is a page of a record that adds nothing. */
bool findings_add(struct findings *found, const Meadow__Reply *reply);

#endif
