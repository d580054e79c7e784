/* Charges for a search by one of Lua's patterns before Lua makes it. Lua's matcher counts nothing,
 * and a short pattern can backtrack for years, so the search is first walked here, step by step. */
#ifndef MEADOW_PATTERN_COST_H
#define MEADOW_PATTERN_COST_H

#include "sandbox.h"

struct pattern_search {
    const char *subject, *pattern;
    size_t subject_length, pattern_length;
    size_t start;    /* In the subject, from 0. */
    bool may_anchor; /* A leading '^' is an anchor, as it is everywhere but in gmatch. */
    lua_Integer max_matches;
};

/* Returns the number of matches. Stops at a malformed part, and leaves Lua to report it. */
size_t pattern_charge(lua_State *lua, const struct pattern_search *search);

#endif
