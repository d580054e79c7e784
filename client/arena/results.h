/* A league's folder while it is played. Its records are the only account of what has been played,
 * so whatever stops the league, they are where it goes on from. */
#ifndef MEADOW_RESULTS_H
#define MEADOW_RESULTS_H

#include "league.h"

struct outcome {
    bool is_known;
    int winner;     /* A seat, or MEADOW_NOBODY. */
    bool both_lost; /* As a Lua game may end. It is no draw. */
    char *reason;
    char *forfeit; /* What the loser did, or NULL if it played to the end. */
};

/* Makes the folder this league's until the process ends. Refuses one that is in use, or has the
 * results of other terms or entrants. */
bool results_claim(const char *folder, const struct league *league, char error[MEADOW_ERROR_SIZE]);
/* Keeps `key` in the folder, or replaces it with the one kept there, so that a game which is played
 * after a break gets the same dice as its other half. */
bool results_keep_dice_key(const char *folder, char *key, char error[MEADOW_ERROR_SIZE]);

bool results_write_record(const char *folder, const struct fixture *fixture,
                          const meadow_data *record, char error[MEADOW_ERROR_SIZE]);
/* Leaves the outcome unknown if there is no record, and fails for a damaged one. */
bool results_read_outcome(const char *folder, const struct fixture *fixture,
                          struct outcome *outcome, char error[MEADOW_ERROR_SIZE]);
/* Gives the path for a program's stderr, and deletes what an interrupted game left there. */
void results_clear_stderr(const char *folder, const struct fixture *fixture,
                          const struct entrant *entrant, char path[PATH_MAX]);
/* Deletes a record that no one asked to keep. */
void results_discard(const char *folder, const struct fixture *fixture);

#endif
