/* What the core has answered for one HTTP request, which may take several questions. No I/O. */
#ifndef MEADOW_HTTP_FINDINGS_H
#define MEADOW_HTTP_FINDINGS_H

#include "arena.h"
#include "record.h"

enum { FINDINGS_MAX_STATES = 12 };

struct tournament_findings {
    /* By GetTournament.Part. Each has the items of all its pages so far, and the last `next`. */
    Meadow__TournamentPage *parts[MEADOW__GET_TOURNAMENT__PART__ACTS + 1];
    Meadow__GetTournament__Part asked;
};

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
    Meadow__TournamentList *tournaments;
    struct tournament_findings tournament;
    Meadow__State *states[FINDINGS_MAX_STATES]; /* NULL for a room that has gone. */
    size_t state_count;
};

/* Keeps a copy. Returns false if it is too large to, or is a page of a record that adds nothing. */
bool findings_add(struct findings *found, const Meadow__Reply *reply);
/* Keeps a copy, or NULL. There must be space. */
void findings_add_state(struct findings *found, const Meadow__State *state);

#endif
