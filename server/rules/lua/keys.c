#include "keys.h"

#include <lauxlib.h>

enum { STEPS_PER_KEY = 4 };

struct key key_at(lua_State *lua, int index) {
    if (lua_isinteger(lua, index))
        return (struct key){KEY_INTEGER, .integer = lua_tointeger(lua, index)};
    size_t length;
    switch (lua_type(lua, index)) {
    case LUA_TSTRING: {
        const char *string = lua_tolstring(lua, index, &length);
        return (struct key){KEY_STRING, (uint32_t)length, .string = string};
    }
    case LUA_TNUMBER:
        return (struct key){KEY_FLOAT, .number = lua_tonumber(lua, index)};
    case LUA_TBOOLEAN:
        return (struct key){KEY_BOOLEAN, .integer = lua_toboolean(lua, index)};
    default:
        sandbox_fail(lua, "a key that is a %s has no fixed order; use strings or numbers as keys",
                     luaL_typename(lua, index));
    }
}

int key_compare(const struct key *a, const struct key *b) {
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    if (a->kind == KEY_FLOAT) return (a->number > b->number) - (a->number < b->number);
    if (a->kind != KEY_STRING) return (a->integer > b->integer) - (a->integer < b->integer);
    int order = memcmp(a->string, b->string, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static int compare_for_qsort(const void *a, const void *b) {
    return key_compare(a, b);
}

struct keys keys_in_order(lua_State *lua, int table) {
    struct keys keys = {0};
    bool in_order = true;
    table = lua_absindex(lua, table);
    for (lua_pushnil(lua); lua_next(lua, table); keys.count++) {
        lua_pop(lua, 1);
        size_t size = keys.count * sizeof *keys.list;
        keys.list = sandbox_grow(lua, keys.list, size, size + sizeof *keys.list);
        struct key *key = &keys.list[keys.count];
        *key = key_at(lua, -1);
        in_order = in_order && (keys.count == 0 || key_compare(key - 1, key) < 0);
    }
    /* The same charge whether or not they need sorting, since that differs from run to run. */
    sandbox_charge(lua, STEPS_PER_KEY * keys.count);
    if (!in_order) qsort(keys.list, keys.count, sizeof *keys.list, compare_for_qsort);
    return keys;
}

void key_push(lua_State *lua, const struct key *key) {
    switch (key->kind) {
    case KEY_INTEGER:
        lua_pushinteger(lua, key->integer);
        break;
    case KEY_STRING:
        lua_pushlstring(lua, key->string, key->length);
        break;
    case KEY_FLOAT:
        lua_pushnumber(lua, key->number);
        break;
    case KEY_BOOLEAN:
        lua_pushboolean(lua, (int)key->integer);
        break;
    }
}
