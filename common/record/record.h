/* A finished game as readable text (docs/records.md), and its replay against the rules. */
#ifndef MEADOW_RECORD_H
#define MEADOW_RECORD_H

#include "game_wire.h"
#include "text_file.h"

/* The record's text, ending in a newline. Takes any record, and is safe to print on a terminal. */
char *record_format(struct arena *arena, const Meadow__GameRecord *record);

/* Reads a file's bytes, however it was saved, into a record that record_replay accepts. Returns
 * NULL with the line and cause in `problem`, which is safe to print. */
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
};

struct record_replay {
    const struct game *game;
    struct game_options options;
    size_t plies;
    /* The start, then the position after each ply, up to states[plies]. A game that ended by
     * resignation, agreement or time has no `reason` in its last position: see the record's. */
    struct game_state states[GAME_MAX_PLIES + 1];
    /* After a failure: what is wrong, and which of the options, players or moves, from 0. */
    enum record_part fault;
    size_t fault_index;
};

/* Plays the record's moves, and checks its players, clocks, scores and result against them. Fails
 * with "bad_record" and a message that names the cause. */
bool record_replay(const Meadow__GameRecord *record, struct record_replay *replay,
                   struct game_error *error);

#endif
