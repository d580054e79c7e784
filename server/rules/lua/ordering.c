#include "ordering.h"

#include "keys.h"

#include <lauxlib.h>

enum { STEPS_PER_COMPARISON = 4 };

/* Its upvalues are the table and the keys that are left. Skips those cleared since the start. */
static int next_pair(lua_State *lua) {
    struct keys *left = lua_touserdata(lua, lua_upvalueindex(2));
    while (left->count) {
        left->count--;
        key_push(lua, left->list++);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

int ordering_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    lua_pushvalue(lua, 1);
    struct keys *keys = lua_newuserdatauv(lua, sizeof *keys, 0);
    *keys = keys_in_order(lua, 1);
    lua_pushcclosure(lua, next_pair, 2);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ordering_next(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    bool from_start = lua_isnoneornil(lua, 2), found = false;
    struct key previous = from_start ? (struct key){0} : key_at(lua, 2), least = {0};
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        sandbox_charge(lua, STEPS_PER_COMPARISON);
        struct key key = key_at(lua, -1);
        if (!from_start && key_compare(&key, &previous) <= 0) continue;
        if (!found || key_compare(&key, &least) < 0) least = key;
        found = true;
    }
    if (!found) {
        lua_pushnil(lua);
        return 1;
    }
    key_push(lua, &least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

/* Where a sort keeps things on Lua's stack. */
enum { LIST = 1, COMPARISON, COPY };

static bool comes_before(lua_State *lua, int a, int b) {
    bool is_custom = !lua_isnil(lua, COMPARISON);
    sandbox_charge(lua, STEPS_PER_COMPARISON);
    if (is_custom) lua_pushvalue(lua, COMPARISON);
    lua_rawgeti(lua, COPY, a);
    lua_rawgeti(lua, COPY, b);
    if (is_custom) lua_call(lua, 2, 1);
    bool before = is_custom ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_settop(lua, COPY);
    return before;
}

/* Sorts indices into the copy. qsort would not do: its order of comparisons is the C library's
 * own, and an error must be able to jump out. */
static void merge_sort(lua_State *lua, int *indices, int *spare, size_t count) {
    if (count < 2) return;
    size_t half = count / 2;
    merge_sort(lua, indices, spare, half);
    merge_sort(lua, indices + half, spare, count - half);
    memcpy(spare, indices, half * sizeof *spare);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool takes_right = right < count && comes_before(lua, indices[right], spare[left]);
        indices[out] = takes_right ? indices[right++] : spare[left++];
    }
}

int ordering_sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, COMPARISON)) luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    lua_settop(lua, COMPARISON);
    lua_Integer length = luaL_len(lua, LIST);
    if (length < 2) return 0;
    sandbox_charge(lua, (uint64_t)length);

    int count = (int)length;
    int *indices = sandbox_grow(lua, NULL, 0, 2 * (size_t)count * sizeof *indices);
    lua_createtable(lua, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, COPY, i);
        indices[i - 1] = i;
    }
    merge_sort(lua, indices, indices + count, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, COPY, indices[i - 1]);
        lua_seti(lua, LIST, i);
    }
    return 0;
}
