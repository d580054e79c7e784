/* The commands of meadow-game. Each takes its arguments from the second word on, and returns the
 * exit status. */
#ifndef MEADOW_AUTHORING_H
#define MEADOW_AUTHORING_H

#include "cli.h"

int new_game(const struct cli *cli);
int check_game(const struct cli *cli);
int count_sequences(const struct cli *cli);
int replay_record(const struct cli *cli);
int try_game(const struct cli *cli);

#endif
