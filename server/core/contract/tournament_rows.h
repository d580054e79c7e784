/* A tournament as it is stored. The core keeps the same rows in memory. */
#ifndef MEADOW_TOURNAMENT_ROWS_H
#define MEADOW_TOURNAMENT_ROWS_H

#include "rules.h"
#include "text.h"

enum { NO_ENTRANT = UINT16_MAX };

struct entrant {
    int64_t account;
    char name[TEXT_NAME_SIZE]; /* This and the next two are read from the account. */
    bool bot;
    bool barred;    /* Banned or erased, as of the load. */
    bool took_part; /* False for one who went before the start. */
    Meadow__Entry entry;
};

/* Entrants and pairings are numbered from 0 here. A bye has no second, and the first wins it. */
struct pairing {
    uint64_t game_id; /* 0 for none. */
    uint16_t round, first, second;
    bool corrected;
    char reason[RULES_NAME_SIZE];
    Meadow__Outcome outcome;
};

struct act {
    int64_t unix_s;
    Meadow__Act__Kind kind;
    uint32_t subject;
    Meadow__Outcome outcome; /* Of a correction. */
};

/* A run of one of those lists. */
struct rows {
    size_t first, count;
    void *items;
};

struct tournament_row {
    uint64_t id;
    const char *key; /* The name in lower case. */
    int64_t organiser;
    const char *organiser_name;
    struct bytes record; /* A StoredTournament. */
};

struct op_tournament {
    struct tournament_row row;
    Meadow__Phase phase;
    bool listed;
    bool organiser_barred; /* Banned or erased, as of the load. */
    uint32_t owner, quota;
    struct rows entrants, pairings, acts; /* All of them from a load, and the changes for a save. */
};

#endif
