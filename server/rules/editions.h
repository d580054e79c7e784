/* The versions of rules files that one thread has in use, and the engine that runs them. */
#ifndef MEADOW_EDITIONS_H
#define MEADOW_EDITIONS_H

#include "game.h"
#include "live_match.h"

#include <uthash.h>

enum { EDITION_FILE_SIZE = 256 };

/* Each may be NULL. */
struct rules_host {
    void *context;
    /* Asked often while rules run, with a number that is new for each step. True fails the step. */
    bool (*give_up)(void *context, uint64_t step);
    /* Hears of each mistake that refused a step. The text holds no secret of a hidden game. */
    void (*report)(void *context, const char *mistake);
};

struct editions {
    struct rules_host host;
    struct script_engine *engine; /* Made when it is first needed. */
    struct match_news news;
    struct edition *by_hash;
    uint64_t steps;
};

/* One text of a rules file. */
struct edition {
    struct editions *editions;
    struct script_rules *script;
    char file[EDITION_FILE_SIZE];
    size_t users; /* Without any, it may be freed when another is loaded. */
    UT_hash_handle hh;
};

/* NULL if it is not in memory. */
struct edition *edition_find(struct editions *editions, struct bytes hash);
/* `file` is NULL for a stored text, which has loaded before. NULL if it cannot be used. */
struct edition *edition_load(struct editions *editions, const char *file, struct bytes text,
                             struct text_problem *problem);
/* The engine, ready for one step of a match. */
struct script_engine *editions_begin_step(struct editions *editions);
/* Reports the problem in the news, and fills `error` with what a player may know. Returns false. */
bool edition_fail(const struct edition *edition, struct game_error *error);
void editions_free(struct editions *editions);

#endif
