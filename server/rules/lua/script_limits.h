/* What a rules file may ask for. docs/adding-a-game.md states these, and view.h has those of a
 * view. */
#ifndef MEADOW_SCRIPT_LIMITS_H
#define MEADOW_SCRIPT_LIMITS_H

#include "view.h"

enum {
    SCRIPT_MAX_PLAYERS = VIEW_MAX_SEATS,
    SCRIPT_MAX_OPTIONS = 8,
    SCRIPT_MAX_WORD_BYTES = 32, /* The name of a game or option, or a reason. */
    SCRIPT_MAX_TITLE_BYTES = 64,
    SCRIPT_MAX_HELP_BYTES = 200,
    SCRIPT_MAX_RULES_BYTES = 8 * 1024,

    SCRIPT_MAX_PLIES = 10000,
    SCRIPT_MAX_MOVES = 4096, /* For one seat at one time. */
    SCRIPT_MAX_STATE_BYTES = 64 * 1024,
    SCRIPT_MAX_DEPTH = 32, /* Of tables within tables, in a state or a view's data. */

    /* For one call. */
    SCRIPT_MAX_LOG_LINES = 64,
    SCRIPT_MAX_LOG_BYTES = 8 * 1024,
    SCRIPT_MAX_STEPS = 5 * 1000 * 1000,
    SCRIPT_MAX_MEMORY_BYTES = 16 * 1024 * 1024,

    SCRIPT_MAX_LOADED_BYTES = 4 * 1024 * 1024, /* Of that memory, before any function is called. */
};

#endif
