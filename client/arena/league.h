/* A league's terms, and the games that follow from them. */
#ifndef MEADOW_LEAGUE_H
#define MEADOW_LEAGUE_H

#include "entrants.h"
#include "script_game.h"

enum { SEATS = 2, LEAGUE_MAX_GAMES = 50000 };

struct league {
    const struct cli *cli;
    struct entrants entrants;
    meadow_setup *setup;
    /* For a Lua game. The match has no seed. */
    struct script_engine *engine;
    struct script_rules *rules;
    struct script_match match;
    uint32_t rounds, move_ms, start_ms, memory_mib, random_moves, seed;
};

/* One game. It and its return game, in which the seats are swapped, are an encounter. */
struct fixture {
    size_t number, encounter, pair, round; /* Each from 0. */
    const struct entrant *seats[SEATS];
    char id[TEXT_ROOM_SIZE];
};

/* Reads the options, once the entrants are in. Exits for wrong usage. */
bool league_read_terms(struct league *league, const char *game, char error[MEADOW_ERROR_SIZE]);
void league_free(struct league *league);

size_t league_game_count(const struct league *league);
/* More rounds add games at the end, and change none. */
struct fixture league_fixture(const struct league *league, size_t number);

/* Chooses the random moves that open an encounter's games. A pair gets a different start in each
 * round, until it has had them all. */
struct start {
    uint64_t random, rounds_left;
};

struct start league_start(const struct league *league, const struct fixture *fixture);
/* The next move, as a place among the legal ones. */
size_t start_choose(struct start *start, size_t legal_count);

#endif
