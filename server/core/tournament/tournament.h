/* A tournament in memory. Nothing here tells anyone, or saves. */
#ifndef MEADOW_TOURNAMENT_H
#define MEADOW_TOURNAMENT_H

#include "room.h"
#include "standings.h"

enum {
    TOURNAMENT_MAX_NAME_BYTES = 24, /* Which leaves room in the names of its rooms. */
    TOURNAMENT_MAX_ROUNDS = 20,
    TOURNAMENT_MAX_ENTRANTS = 1000,
    TOURNAMENT_MAX_GAMES = 10000,
    TOURNAMENT_MAX_CORRECTIONS = 1000,
    TOURNAMENT_ROOM_KEY_BYTES = 16,
};

#define FORMAT_ROUND_ROBIN "round-robin"
#define FORMAT_SWISS "swiss"

/* The subject of the act by which the server stops a tournament. */
enum stop_cause { STOPPED_WITHOUT_GAME, STOPPED_WITHOUT_ORGANISER };

/* A session that hears of a tournament's changes. */
struct follower {
    struct session *session;
    struct tournament *tournament;
    uint16_t entrant; /* Or NO_ENTRANT. */
    struct follower *next_of_session, *prev, *next;
};

struct tournament {
    uint64_t id;
    char key[TEXT_ROOM_SIZE];
    struct person organiser;
    struct arena arena; /* Holds `stored`. */
    Meadow__StoredTournament *stored;
    Meadow__Tournament *facts; /* Its `described`. */
    struct buffer entrants, pairings, acts;
    uint32_t open_pairings;
    struct place *places; /* NULL after a change, until they are asked for. */

    struct follower *followers;
    uint32_t follower_count;
    uint32_t untold;         /* How many, from the first, have yet to hear the latest news. */
    uint64_t news_due_ms;    /* When all are owed newer news. */
    struct deadline telling; /* For whichever of those comes first. In real time. */

    uint64_t used_ms;                             /* In play time. */
    struct tournament *prev_queued, *next_queued; /* While it has games to begin. */
    UT_hash_handle hh;
};

struct tournaments {
    struct tournament *by_key;
    struct tournament *queued;
    struct buffer tellings; /* Deadlines. */
    uint64_t sweep_due_ms, expiry_due_ms;
};

static inline size_t entrant_count(const struct tournament *tournament) {
    return tournament->entrants.size / sizeof(struct entrant);
}

static inline struct entrant *entrant_at(const struct tournament *tournament, size_t index) {
    return (struct entrant *)(void *)tournament->entrants.data + index;
}

static inline size_t pairing_count(const struct tournament *tournament) {
    return tournament->pairings.size / sizeof(struct pairing);
}

static inline struct pairing *pairing_at(const struct tournament *tournament, size_t index) {
    return (struct pairing *)(void *)tournament->pairings.data + index;
}

/* The pairings of the latest wave that have yet to begin, and are not among `pairings`. */
static inline size_t planned_count(const struct tournament *tournament) {
    return tournament->stored->n_planned / 2;
}

static inline size_t act_count(const struct tournament *tournament) {
    return tournament->acts.size / sizeof(struct act);
}

static inline struct act *act_at(const struct tournament *tournament, size_t index) {
    return (struct act *)(void *)tournament->acts.data + index;
}

static inline bool outcome_is_final(Meadow__Outcome outcome) {
    return outcome >= MEADOW__OUTCOME__OUTCOME_FIRST_WON &&
           outcome <= MEADOW__OUTCOME__OUTCOME_NEITHER;
}

bool tournament_is_swiss(const struct tournament *tournament);
bool tournament_is_in(const struct tournament *tournament, Meadow__Phase phase);
struct history tournament_history(const struct tournament *tournament);
/* Best first, one for each entrant. */
const struct place *tournament_places(struct tournament *tournament);
/* NO_ENTRANT if they have never entered. */
uint16_t tournament_entrant_of(const struct tournament *tournament, int64_t account);
/* Among the pairings that began last, or NULL. */
struct pairing *tournament_pairing_of(const struct tournament *tournament, uint16_t entrant);
/* Only for one of those. */
void pairing_room_name(const struct tournament *tournament, const struct pairing *pairing,
                       char name[TEXT_ROOM_SIZE]);
bool tournament_is_visible_to(const struct tournament *tournament, const struct session *session,
                              ProtobufCBinaryData secret);

#endif
