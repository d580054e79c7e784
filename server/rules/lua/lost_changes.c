#include "lost_changes.h"

#include <stdbool.h>

/* Its address is the registry's key for the notes: a list with one for each table and function. */
static const char notes_key;

/* NAME is the variable that leads to a table. Without one, the keys are themselves variables. */
enum { HOLDER = 1, CONTENTS, NAME };

/* A copy of a table's entries, or of a function's upvalues by name. */
static void push_contents(lua_State *lua, int holder) {
    lua_newtable(lua);
    int copy = lua_gettop(lua);
    if (lua_isfunction(lua, holder)) {
        const char *name;
        for (int i = 1; (name = lua_getupvalue(lua, holder, i)) != NULL; i++)
            lua_setfield(lua, copy, name);
        return;
    }
    for (lua_pushnil(lua); lua_next(lua, holder); lua_rawset(lua, copy)) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
    }
}

/* Notes the value on top, once. `name` is a stack index, or 0. */
static void note(lua_State *lua, int notes, int name) {
    int holder = lua_gettop(lua);
    bool is_table = lua_istable(lua, holder);
    if (!is_table && (!lua_isfunction(lua, holder) || lua_iscfunction(lua, holder))) return;
    if (lua_rawgetp(lua, notes, lua_topointer(lua, holder)) == LUA_TNIL) {
        lua_pushboolean(lua, true);
        lua_rawsetp(lua, notes, lua_topointer(lua, holder));
        lua_createtable(lua, NAME, 0);
        lua_pushvalue(lua, holder);
        lua_rawseti(lua, -2, HOLDER);
        push_contents(lua, holder);
        lua_rawseti(lua, -2, CONTENTS);
        if (is_table && name) {
            lua_pushvalue(lua, name);
            lua_rawseti(lua, -2, NAME);
        }
        lua_rawseti(lua, notes, (lua_Integer)lua_rawlen(lua, notes) + 1);
    }
    lua_settop(lua, holder);
}

/* Pushes a note's three parts, so that each is at `notes` + its number. False past the last. */
static bool push_note(lua_State *lua, int notes, lua_Integer number) {
    lua_settop(lua, notes);
    if (lua_rawgeti(lua, notes, number) == LUA_TNIL) return false;
    for (int part = HOLDER; part <= NAME; part++) lua_rawgeti(lua, notes + 1, part);
    lua_remove(lua, notes + 1);
    return true;
}

/* The stack index of the variable that an entry of the pushed note belongs to. */
static int variable_of(lua_State *lua, int notes, int key) {
    return lua_isnil(lua, notes + NAME) ? key : notes + NAME;
}

void lost_changes_begin(lua_State *lua) {
    lua_newtable(lua);
    int notes = lua_gettop(lua);
    lua_pushglobaltable(lua);
    note(lua, notes, 0);
    lua_pushvalue(lua, notes - 1);
    note(lua, notes, 0);
    for (lua_Integer number = 1; push_note(lua, notes, number); number++)
        for (lua_pushnil(lua); lua_next(lua, notes + CONTENTS); lua_pop(lua, 1))
            note(lua, notes, variable_of(lua, notes, lua_gettop(lua) - 1));
    lua_settop(lua, notes);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &notes_key);
}

/* Takes the two values on top. NaN is not equal to itself. */
static bool differ(lua_State *lua) {
    return !lua_rawequal(lua, -1, -2) && (lua_rawequal(lua, -1, -1) || lua_rawequal(lua, -2, -2));
}

void lost_changes_report(lua_State *lua, void (*report)(void *context, const char *variable),
                         void *context) {
    lua_settop(lua, 0);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &notes_key);
    int notes = lua_gettop(lua);
    for (lua_Integer number = 1; push_note(lua, notes, number); number++) {
        push_contents(lua, notes + HOLDER);
        int sides[] = {notes + CONTENTS, lua_gettop(lua)}, key = lua_gettop(lua) + 1;
        for (int side = 0; side < 2; side++) {
            for (lua_pushnil(lua); lua_next(lua, sides[side]); lua_settop(lua, key)) {
                lua_pushvalue(lua, key);
                lua_rawget(lua, sides[!side]);
                int variable = variable_of(lua, notes, key);
                if (differ(lua) && lua_type(lua, variable) == LUA_TSTRING)
                    report(context, lua_tostring(lua, variable));
            }
        }
    }
}
