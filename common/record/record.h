/* A finished game as readable text (docs/records.md), and its replay against the rules. A record
 * with `script` is a Lua game's. Its rules are not here, so script_replay.h replays it. */
#ifndef MEADOW_RECORD_H
#define MEADOW_RECORD_H

#include "game_wire.h"
#include "text_file.h"

enum {
    RECORD_MAX_PLAYERS = 8,
    RECORD_MAX_OPTIONS = 8,
    RECORD_MAX_PLIES = 10000,
    RECORD_MAX_INCIDENTS = 256,
    RECORD_HASH_BYTES = 32,
    RECORD_SEED_BYTES = 32,
    RECORD_MAX_MIB = 8, /* Holds the longest game with every byte escaped, saved as UTF-16. */
};

/* The record's text, ending in a newline. Takes any record, and is safe to print on a terminal.
 * A later page of a long record gives only its moves, so the pages' texts join into the whole. */
char *record_format(struct arena *arena, const Meadow__GameRecord *record);
/* The `first_ply` of the page after this one, or 0 if there is none. */
uint32_t record_next_page(const Meadow__GameRecord *record);

/* Reads a file's bytes, however it was saved, into a record that record_replay accepts, or for a
 * Lua game record_check_form. Returns NULL with the line and cause in `problem`, which is safe to
 * print. */
Meadow__GameRecord *record_parse(struct arena *arena, const void *bytes, size_t size,
                                 struct text_problem *problem);
/* The same for a file. `error` gets one line that names the file, line and cause. */
Meadow__GameRecord *record_read(struct arena *arena, const char *path,
                                char error[TEXT_PROBLEM_SIZE]);

enum record_part {
    RECORD_GAME,
    RECORD_OPTION,
    RECORD_PLAYER,
    RECORD_MOVE,
    RECORD_WINNER,
    RECORD_REASON,
    RECORD_RULES_HASH,
    RECORD_SEED,
};

/* What is wrong with a record, and which of the options, players or moves, from 0. */
struct record_fault {
    enum record_part part;
    size_t index;
    char cause[TEXT_CAUSE_SIZE];
};

/* Cleans the cause for a terminal, and returns false. */
bool record_fail(struct record_fault *fault, enum record_part part, size_t index,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/* As record_read, and then `check` must pass too. Its fault is given the line that it is about. */
typedef bool record_check(void *context, const Meadow__GameRecord *record,
                          struct record_fault *fault);
Meadow__GameRecord *record_read_checked(struct arena *arena, const char *path, record_check *check,
                                        void *context, char error[TEXT_PROBLEM_SIZE]);

/* For a Lua game: all that needs no rules. After it, the record has a result, a whole history of
 * listed players, hashes and a seed of the right sizes, and ranks unless the game was aborted. */
bool record_check_form(const Meadow__GameRecord *record, struct record_fault *fault);
/* For a record of good form whose moves leave the game unfinished: whether its reason is one of the
 * server's, and fits its winner and forfeits. Bit N of `acting` is set if player N could move. */
bool record_check_early_end(const Meadow__GameRecord *record, bool contest, uint32_t acting,
                            struct record_fault *fault);

struct record_replay {
    const struct game *game;
    struct game_options options;
    size_t plies;
    /* The start, then the position after each ply, up to states[plies]. A game that ended by
     * resignation, agreement or time has no `reason` in its last position: see the record's. */
    struct game_state states[GAME_MAX_PLIES + 1];
    struct record_fault fault; /* After a failure. */
};

/* Plays the record's moves, and checks its players, clocks, scores and result against them. Fails
 * with "bad_record" and a message that names the cause, as it does for any Lua game. */
bool record_replay(const Meadow__GameRecord *record, struct record_replay *replay,
                   struct game_error *error);

#endif
