/* Finds what a call changed outside its state: globals, the file's locals, and the tables in them.
 * The next call will not see such a change, which its author seldom means. */
#ifndef MEADOW_LOST_CHANGES_H
#define MEADOW_LOST_CHANGES_H

#include <lua.h>

/* Notes all that can be reached from the globals and from the table on top of the stack. */
void lost_changes_begin(lua_State *lua);
/* Gives the name of each variable that has changed since, perhaps more than once. */
void lost_changes_report(lua_State *lua, void (*report)(void *context, const char *variable),
                         void *context);

#endif
