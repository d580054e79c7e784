/* The part of Lua's library that rules may use. It gives the same answers in every run, and counts
 * the work that its C functions do. */
#ifndef MEADOW_LIBRARY_H
#define MEADOW_LIBRARY_H

#include <lua.h>

void library_open(lua_State *lua);

#endif
