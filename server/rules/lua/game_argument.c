#include "game_argument.h"

#include "values.h"

#include <lauxlib.h>

enum { STEPS_PER_ROLL = 10 };

static struct game_argument *game_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static struct value argument(lua_State *lua, int index, const char *name) {
    return (struct value){lua, index <= lua_gettop(lua) ? index : 0, .name = name};
}

static lua_Integer roll(lua_State *lua, lua_Integer sides) {
    sandbox_charge(lua, STEPS_PER_ROLL);
    return (lua_Integer)dice_roll(&game_of(lua)->dice, (uint64_t)sides);
}

static int game_random(lua_State *lua) {
    if (lua_gettop(lua) != 1)
        sandbox_fail(lua, "game.random takes one number, as in game.random(6) for 1 to 6");
    struct value sides = argument(lua, 1, "game.random's argument");
    lua_pushinteger(lua, roll(lua, value_integer(&sides, 1, LUA_MAXINTEGER)));
    return 1;
}

static int game_shuffle(lua_State *lua) {
    struct value list = argument(lua, 1, "game.shuffle's argument");
    for (lua_Integer last = (lua_Integer)value_list(&list, SIZE_MAX); last > 1; last--) {
        lua_Integer chosen = roll(lua, last);
        lua_rawgeti(lua, 1, last);
        lua_rawgeti(lua, 1, chosen);
        lua_rawseti(lua, 1, last);
        lua_rawseti(lua, 1, chosen);
    }
    lua_settop(lua, 1);
    return 1;
}

static int game_log(lua_State *lua) {
    struct game_argument *game = game_of(lua);
    struct script_log *log = game->log;
    struct value line = argument(lua, 1, "game.log's text");
    struct value reader = argument(lua, 2, "game.log's seat");
    struct text text = value_line(&line, SCRIPT_MAX_LOG_BYTES);
    /* A seat that is given but nil is refused: a misspelt variable must not publish a secret. */
    int seat =
        reader.index ? (int)value_integer(&reader, 1, game->match->players) - 1 : SCRIPT_EVERYONE;
    if (log->count == SCRIPT_MAX_LOG_LINES || text.length >= SCRIPT_MAX_LOG_BYTES - log->used)
        sandbox_fail(lua, "one call may log at most %d lines, and %d KiB in all",
                     SCRIPT_MAX_LOG_LINES, SCRIPT_MAX_LOG_BYTES / 1024);
    log->lines[log->count++] = (struct script_log_line){seat, log->used};
    memcpy(log->text + log->used, text.bytes, text.length + 1);
    log->used += text.length + 1;
    return 0;
}

void game_argument_push(lua_State *lua, struct game_argument *game) {
    static const luaL_Reg functions[] = {
        {"random", game_random}, {"shuffle", game_shuffle}, {"log", game_log}, {0}};
    const struct script_rules *rules = game->match->rules;
    game->log->count = game->log->used = 0;

    lua_createtable(lua, 0, 5);
    lua_pushlightuserdata(lua, game);
    luaL_setfuncs(lua, functions, 1);
    lua_pushinteger(lua, game->match->players);
    lua_setfield(lua, -2, "players");
    lua_createtable(lua, 0, (int)rules->option_count);
    for (size_t i = 0; i < rules->option_count; i++) {
        lua_pushinteger(lua, game->match->options[i]);
        lua_setfield(lua, -2, rules->options[i].name);
    }
    lua_setfield(lua, -2, "options");
}
