/* A function that only allocates needs no charge, because memory is never given back in a run. */
#include "library.h"

#include "ordering.h"
#include "pattern_cost.h"

#include <lauxlib.h>
#include <lualib.h>

enum { BYTES_PER_STEP = 4 };

/* Each stand-in has Lua's own function as its upvalue. */
static int call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* ---------------------------------------------------------------- What is refused */

static int refuse_random(lua_State *lua) {
    sandbox_fail(lua, "rules have no math.random; use game.random or game.shuffle");
}

static int refuse_print(lua_State *lua) {
    sandbox_fail(lua, "rules have no print; use game.log");
}

static int set_metatable(lua_State *lua) {
    int results = call_original(lua);
    if (luaL_getmetafield(lua, 1, "__gc") != LUA_TNIL) sandbox_fail(lua, "rules have no __gc");
    return results;
}

/* ---------------------------------------------------------------- Addresses */

static void hide_address(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) return;
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return;
    }
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
}

static int to_string(lua_State *lua) {
    hide_address(lua, 1);
    return call_original(lua);
}

static int format(lua_State *lua) {
    size_t length;
    const char *text = luaL_checklstring(lua, 1, &length);
    int argument = 1;
    for (size_t at = 0; at < length; at++) {
        if (text[at] != '%' || text[++at] == '%') continue;
        at += strspn(text + at, "-+ #0123456789.");
        argument++;
        if (text[at] == 'p') sandbox_fail(lua, "rules have no addresses, so no %%p");
        if (text[at] == 's' && argument <= lua_gettop(lua)) hide_address(lua, argument);
    }
    sandbox_charge(lua, length);
    return call_original(lua);
}

/* ---------------------------------------------------------------- Long work */

static void charge_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    if (last > first) sandbox_charge(lua, (uint64_t)last - (uint64_t)first);
}

static int charged_by_results(lua_State *lua) {
    int results = call_original(lua);
    sandbox_charge(lua, (uint64_t)results);
    return results;
}

static int charged_by_text(lua_State *lua) {
    if (lua_type(lua, 1) == LUA_TSTRING) sandbox_charge(lua, lua_rawlen(lua, 1) / BYTES_PER_STEP);
    return charged_by_results(lua);
}

static int repeat_text(lua_State *lua) {
    charge_range(lua, 0, luaL_checkinteger(lua, 2));
    return call_original(lua);
}

static lua_Integer list_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    return luaL_len(lua, 1);
}

static int concatenate(lua_State *lua) {
    charge_range(lua, luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, list_length(lua)));
    return call_original(lua);
}

static int insert_element(lua_State *lua) {
    if (lua_gettop(lua) == 3) charge_range(lua, luaL_checkinteger(lua, 2), list_length(lua));
    return call_original(lua);
}

static int remove_element(lua_State *lua) {
    if (!lua_isnoneornil(lua, 2)) charge_range(lua, luaL_checkinteger(lua, 2), list_length(lua));
    return call_original(lua);
}

static int move_elements(lua_State *lua) {
    charge_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return call_original(lua);
}

/* ---------------------------------------------------------------- Patterns */

/* For one match of argument 2 in argument 1, from `position` as Lua counts it. */
static struct pattern_search search_from(lua_State *lua, lua_Integer position) {
    struct pattern_search search = {.may_anchor = true, .max_matches = 1};
    search.subject = luaL_checklstring(lua, 1, &search.subject_length);
    search.pattern = luaL_checklstring(lua, 2, &search.pattern_length);
    if (position < 0) position += (lua_Integer)search.subject_length + 1;
    search.start = position > 0 ? (size_t)position - 1 : 0;
    return search;
}

static int match(lua_State *lua) {
    struct pattern_search search = search_from(lua, luaL_optinteger(lua, 3, 1));
    pattern_charge(lua, &search);
    return call_original(lua);
}

static void charge_plain_search(lua_State *lua, const struct pattern_search *search) {
    for (size_t at = search->start; at + search->pattern_length <= search->subject_length; at++) {
        size_t same = 0;
        while (same < search->pattern_length && search->subject[at + same] == search->pattern[same])
            same++;
        sandbox_charge(lua, 1 + same / BYTES_PER_STEP);
        if (same == search->pattern_length) return;
    }
}

static bool has_specials(const struct pattern_search *search) {
    for (const char *special = "^$*+?.([%-"; *special; special++)
        if (memchr(search->pattern, *special, search->pattern_length)) return true;
    return false;
}

static int find(lua_State *lua) {
    struct pattern_search search = search_from(lua, luaL_optinteger(lua, 3, 1));
    sandbox_charge(lua, search.pattern_length);
    if (lua_toboolean(lua, 4) || !has_specials(&search))
        charge_plain_search(lua, &search);
    else
        pattern_charge(lua, &search);
    return call_original(lua);
}

static int match_all(lua_State *lua) {
    struct pattern_search search = search_from(lua, luaL_optinteger(lua, 3, 1));
    search.may_anchor = false;
    search.max_matches = LUA_MAXINTEGER;
    pattern_charge(lua, &search);
    return call_original(lua);
}

static int substitute(lua_State *lua) {
    struct pattern_search search = search_from(lua, 1);
    search.max_matches = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    size_t matches = pattern_charge(lua, &search);
    if (lua_type(lua, 3) == LUA_TSTRING) sandbox_charge(lua, matches * lua_rawlen(lua, 3));
    return call_original(lua);
}

/* ---------------------------------------------------------------- The library */

static const luaL_Reg libraries[] = {
    {LUA_GNAME, luaopen_base}, {"string", luaopen_string}, {"table", luaopen_table},
    {"math", luaopen_math},    {"utf8", luaopen_utf8},
};

static const struct change {
    const char *library, *name;
    lua_CFunction stand_in; /* NULL takes the function away. */
} changes[] = {
    {LUA_GNAME, "collectgarbage", NULL},
    {LUA_GNAME, "dofile", NULL},
    {LUA_GNAME, "load", NULL},
    {LUA_GNAME, "loadfile", NULL},
    {LUA_GNAME, "next", ordering_next},
    {LUA_GNAME, "pairs", ordering_pairs},
    {LUA_GNAME, "print", refuse_print},
    {LUA_GNAME, "setmetatable", set_metatable},
    {LUA_GNAME, "tonumber", charged_by_text},
    {LUA_GNAME, "tostring", to_string},
    {LUA_GNAME, "warn", NULL},
    {"math", "random", refuse_random},
    {"math", "randomseed", refuse_random},
    {"string", "byte", charged_by_results},
    {"string", "dump", NULL},
    {"string", "find", find},
    {"string", "format", format},
    {"string", "gmatch", match_all},
    {"string", "gsub", substitute},
    {"string", "match", match},
    {"string", "pack", charged_by_text},
    {"string", "packsize", charged_by_text},
    {"string", "rep", repeat_text},
    {"string", "unpack", charged_by_text},
    {"table", "concat", concatenate},
    {"table", "insert", insert_element},
    {"table", "move", move_elements},
    {"table", "remove", remove_element},
    {"table", "sort", ordering_sort},
    {"table", "unpack", charged_by_results},
    {"utf8", "codepoint", charged_by_results},
    {"utf8", "len", charged_by_text},
    {"utf8", "offset", charged_by_text},
};

void library_open(lua_State *lua) {
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    for (const struct change *change = changes; change < changes + COUNT_OF(changes); change++) {
        lua_getglobal(lua, change->library);
        if (change->stand_in) {
            lua_getfield(lua, -1, change->name);
            lua_pushcclosure(lua, change->stand_in, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, change->name);
        lua_pop(lua, 1);
    }
}
