/* For those who check a game's table: see game_check.h. */
#ifndef MEADOW_GAME_FAULTS_H
#define MEADOW_GAME_FAULTS_H

#include "game.h"

/* The longest name of a game or an option, and the longest reason, that rooms can hold. */
enum { GAME_MAX_WORD_BYTES = 31 };

/* Says what is wrong with `field`, and returns false. */
bool game_fault(const struct game *game, struct game_error *error, const char *field,
                const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Whether there is text, and it is UTF-8 that is safe to show: in lines, or as only one. */
bool game_is_text(const char *text);
bool game_is_line(const char *text);

/* game_playout.c. Needs a table whose fields are sound. */
bool game_check_playouts(const struct game *game, struct game_error *error);

#endif
