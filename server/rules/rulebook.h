/* The games that a server hosts: those that are built in, then the latest that loaded of each rules
 * file. A rulebook, and every position played by its rules, belongs to one thread at a time. */
#ifndef MEADOW_RULEBOOK_H
#define MEADOW_RULEBOOK_H

#include "editions.h"
#include "rules.h"

enum { RULEBOOK_MAX_FILES = 256 };

struct rulebook *rulebook_new(struct rules_host host);
/* Free its positions first. */
void rulebook_free(struct rulebook *book);

/* To read a folder, name all its files, so that the games of any others go, and then put each. */
void rulebook_keep_only(struct rulebook *book, char *const *files, size_t count);
/* If it fails, the file's last good version stays. */
bool rulebook_put(struct rulebook *book, const char *file, struct bytes text,
                  struct text_problem *problem);

size_t rulebook_count(const struct rulebook *book);
bool rulebook_find(const struct rulebook *book, struct bytes name, size_t *index,
                   struct game_error *error);
Meadow__GameRules *rulebook_describe(const struct rulebook *book, size_t index,
                                     struct arena *arena);

struct rules_wanted {
    struct bytes name;
    Meadow__Option *const *options; /* One that is not listed has its preset. */
    size_t option_count;
    uint32_t players; /* 0 for the least. */
    /* For a game that has begun: the hash of its file, if it has one, and the stored text. */
    struct bytes hash, source;
};

bool rulebook_choose(struct rulebook *book, const struct rules_wanted *wanted, struct rules *rules,
                     struct game_error *error);
bool rulebook_is_latest(const struct rulebook *book, const struct rules *rules);
/* Moves the rules to their file's latest version, with as many of their options as it allows. */
bool rulebook_renew(struct rulebook *book, struct rules *rules, struct game_error *error);

/* What running files has cost so far, in a count that does not depend on the machine. */
uint64_t rulebook_work_us(const struct rulebook *book);

#endif
