/* Reads a placements file as the value of a game's GAME_OPTION_CELLS option, such as --opening. */
#ifndef MEADOW_OPENING_H
#define MEADOW_OPENING_H

#include "game.h"
#include "text_file.h"

enum { OPENING_MAX_WARNINGS = 10 };

/* Gets one line, without a newline, that names the file. */
typedef void opening_warn(void *context, const char *warning);

/* Gives the option's wire form in `value`, or one line in `error` that names the file and line.
 * `warn`, which may be NULL, hears of skipped cells and doubtful lines: of the first
 * OPENING_MAX_WARNINGS, and then how many more there were. */
bool opening_read(const struct game *game, const char *path, char value[GAME_COMPACT_SIZE],
                  opening_warn *warn, void *context, char error[TEXT_PROBLEM_SIZE]);

#endif
