#include "view_data.h"

#include "keys.h"
#include "script_limits.h"

#include <lauxlib.h>
#include <math.h>

struct converter {
    lua_State *lua;
    size_t least_bytes; /* Of the JSON so far. A table may be in many places, and count for each. */
    int depth;
};

static void convert(struct converter *converter, const struct value *value, json_t *parent);

static void attach(const struct value *value, json_t *json, json_t *parent) {
    char digits[24];
    if (json_is_array(parent)) {
        json_array_append_new(parent, json);
    } else if (value->name) {
        json_object_set_new(parent, value->name, json);
    } else {
        snprintf(digits, sizeof digits, "%lld", value->position);
        json_object_set_new(parent, digits, json);
    }
}

static void convert_entry(struct converter *converter, const struct value *table,
                          const struct key *key, json_t *json) {
    lua_State *lua = converter->lua;
    key_push(lua, key);
    struct value entry = {lua, lua_gettop(lua), table, .name = "key"};
    if (key->kind == KEY_STRING) {
        entry.name = value_line(&entry, VIEW_MAX_LABEL_BYTES).bytes;
        converter->least_bytes += key->length;
    } else if (key->kind == KEY_INTEGER) {
        entry.name = NULL;
        entry.position = key->integer;
    } else {
        value_fail(table, "has a key that is neither a string nor a whole number");
    }
    lua_rawget(lua, table->index);
    convert(converter, &entry, json);
    value_drop(&entry);
}

static void convert_table(struct converter *converter, const struct value *table, json_t *parent) {
    if (++converter->depth > SCRIPT_MAX_DEPTH)
        value_fail(table, "is more than %d tables deep; does it hold itself?", SCRIPT_MAX_DEPTH);
    luaL_checkstack(converter->lua, LUA_MINSTACK, NULL);
    struct keys keys = keys_in_order(converter->lua, table->index);
    bool is_list = true;
    for (size_t i = 0; is_list && i < keys.count; i++)
        is_list = keys.list[i].kind == KEY_INTEGER && keys.list[i].integer == (lua_Integer)i + 1;
    json_t *json = is_list ? json_array() : json_object();
    attach(table, json, parent);
    for (size_t i = 0; i < keys.count; i++) convert_entry(converter, table, &keys.list[i], json);
    converter->depth--;
}

static void convert(struct converter *converter, const struct value *value, json_t *parent) {
    lua_State *lua = converter->lua;
    int type = lua_type(lua, value->index);
    if (++converter->least_bytes > VIEW_MAX_BYTES)
        sandbox_fail(lua, "view.data takes more than %d KiB", VIEW_MAX_BYTES / 1024);
    if (type == LUA_TTABLE) {
        convert_table(converter, value, parent);
    } else if (type == LUA_TSTRING) {
        struct text text = value_lines(value, VIEW_MAX_BYTES);
        converter->least_bytes += text.length;
        attach(value, json_stringn(text.bytes, text.length), parent);
    } else if (type == LUA_TBOOLEAN) {
        attach(value, json_boolean(lua_toboolean(lua, value->index)), parent);
    } else if (lua_isinteger(lua, value->index)) {
        attach(value, json_integer(lua_tointeger(lua, value->index)), parent);
    } else if (type == LUA_TNUMBER && isfinite(lua_tonumber(lua, value->index))) {
        attach(value, json_real(lua_tonumber(lua, value->index)), parent);
    } else {
        value_fail(value, "must be a table, a string, a finite number or a boolean");
    }
}

void view_data_add(const struct value *data, json_t *holder) {
    value_expect(data, LUA_TTABLE);
    convert(&(struct converter){.lua = data->lua}, data, holder);
}
