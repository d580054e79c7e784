/* Stand-ins for the functions of Lua's library whose order differs from run to run. */
#ifndef MEADOW_ORDERING_H
#define MEADOW_ORDERING_H

#include <lua.h>

/* These two go by keys.h. */
int ordering_pairs(lua_State *lua);
int ordering_next(lua_State *lua);
/* Stable: elements that compare equal keep their order. */
int ordering_sort(lua_State *lua);

#endif
