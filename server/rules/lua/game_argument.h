/* The `game` that setup, play and guess are given: players, options, random, shuffle and log. */
#ifndef MEADOW_GAME_ARGUMENT_H
#define MEADOW_GAME_ARGUMENT_H

#include "script_match.h"

#include <lua.h>

struct game_argument {
    const struct script_match *match;
    struct dice dice;
    struct script_log *log;
};

/* Empties the log. `game` must last until the run ends. */
void game_argument_push(lua_State *lua, struct game_argument *game);

#endif
