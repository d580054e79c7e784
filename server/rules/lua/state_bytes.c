/* Each value starts with a varint, whose low bits are its kind. The rest of that varint is:
 *
 *   KIND_CONSTANT  which constant. A wide integer or a float follows as a varint of its 64 bits,
 *                  and a table that came before as its number, counting those that have ended.
 *   KIND_NATURAL   the number itself
 *   KIND_STRING    its length. The bytes follow.
 *   KIND_TABLE     the length of its list. There follow the number of other keys, the list's
 *                  values, and the other keys in order, each with its value. */
#include "state_bytes.h"

#include "keys.h"
#include "script_limits.h"
#include "varint.h"

#include <lauxlib.h>
#include <math.h>

enum { KIND_CONSTANT, KIND_NATURAL, KIND_STRING, KIND_TABLE, KIND_BITS = 2 };
enum {
    CONSTANT_FALSE,
    CONSTANT_TRUE,
    CONSTANT_WIDE_INTEGER,
    CONSTANT_FLOAT,
    CONSTANT_EARLIER_TABLE
};

union float_bits {
    lua_Number number;
    uint64_t bits;
};

/* ---------------------------------------------------------------- Saving */

struct saver {
    lua_State *lua;
    struct buffer *out;
    int seen; /* The stack index of the tables so far, each with its number, or 0 until it ends. */
    lua_Integer ended;
    int depth;
};

static void save_value(struct saver *saver, const struct value *value);

static void save_head(struct saver *saver, unsigned kind, uint64_t rest) {
    varint_append(saver->out, rest << KIND_BITS | kind);
}

static void check_size(struct saver *saver, size_t more) {
    if (saver->out->size + more > SCRIPT_MAX_STATE_BYTES)
        sandbox_fail(saver->lua, "the state takes more than %d KiB", SCRIPT_MAX_STATE_BYTES / 1024);
}

static void save_plain(struct saver *saver, const struct key *plain) {
    if (plain->kind == KEY_BOOLEAN) {
        save_head(saver, KIND_CONSTANT, plain->integer ? CONSTANT_TRUE : CONSTANT_FALSE);
    } else if (plain->kind == KEY_STRING) {
        check_size(saver, plain->length);
        save_head(saver, KIND_STRING, plain->length);
        buffer_append(saver->out, plain->string, plain->length);
    } else if (plain->kind == KEY_FLOAT) {
        save_head(saver, KIND_CONSTANT, CONSTANT_FLOAT);
        varint_append(saver->out, (union float_bits){plain->number}.bits);
    } else if (plain->integer >= 0 && plain->integer <= UINT32_MAX) {
        save_head(saver, KIND_NATURAL, (uint64_t)plain->integer);
    } else {
        /* Rotated and flipped as protobuf's zigzag, which keeps small negative numbers short. */
        uint64_t doubled = (uint64_t)plain->integer << 1;
        save_head(saver, KIND_CONSTANT, CONSTANT_WIDE_INTEGER);
        varint_append(saver->out, plain->integer < 0 ? ~doubled : doubled);
    }
}

static void save_entry(struct saver *saver, const struct value *table, const struct key *key) {
    key_push(saver->lua, key);
    lua_rawget(saver->lua, table->index);
    struct value entry = {saver->lua, lua_gettop(saver->lua), table, .name = "?"};
    if (key->kind == KEY_STRING) entry.name = key->string;
    if (key->kind == KEY_INTEGER) {
        entry.name = NULL;
        entry.position = key->integer;
    }
    save_value(saver, &entry);
    value_drop(&entry);
}

static void number_table(struct saver *saver, const struct value *table, lua_Integer number) {
    lua_pushinteger(saver->lua, number);
    lua_rawsetp(saver->lua, saver->seen, lua_topointer(saver->lua, table->index));
}

static bool save_as_earlier(struct saver *saver, const struct value *table) {
    lua_State *lua = saver->lua;
    bool is_earlier = lua_rawgetp(lua, saver->seen, lua_topointer(lua, table->index)) != LUA_TNIL;
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (!is_earlier) return false;
    if (number == 0) value_fail(table, "is a table that holds itself, which a state cannot keep");
    save_head(saver, KIND_CONSTANT, CONSTANT_EARLIER_TABLE);
    varint_append(saver->out, (uint64_t)number);
    return true;
}

static void check_table(struct saver *saver, const struct value *table) {
    if (lua_getmetatable(saver->lua, table->index))
        value_fail(table, "has a metatable, which a state cannot keep");
    if (saver->depth == SCRIPT_MAX_DEPTH)
        value_fail(table, "is more than %d tables deep", SCRIPT_MAX_DEPTH);
}

static void save_table(struct saver *saver, const struct value *table) {
    luaL_checkstack(saver->lua, LUA_MINSTACK, NULL);
    if (save_as_earlier(saver, table)) return;
    check_table(saver, table);
    number_table(saver, table, 0);
    struct keys keys = keys_in_order(saver->lua, table->index);
    size_t first = 0, length = 0;
    while (first < keys.count && keys.list[first].kind == KEY_INTEGER &&
           keys.list[first].integer < 1)
        first++;
    while (first + length < keys.count && keys.list[first + length].kind == KEY_INTEGER &&
           keys.list[first + length].integer == (lua_Integer)length + 1)
        length++;

    save_head(saver, KIND_TABLE, length);
    varint_append(saver->out, keys.count - length);
    saver->depth++;
    for (size_t i = first; i < first + length; i++) save_entry(saver, table, &keys.list[i]);
    for (size_t i = 0; i < keys.count; i++) {
        if (i >= first && i < first + length) continue;
        save_plain(saver, &keys.list[i]);
        save_entry(saver, table, &keys.list[i]);
    }
    saver->depth--;
    number_table(saver, table, ++saver->ended);
}

static void save_value(struct saver *saver, const struct value *value) {
    int type = lua_type(saver->lua, value->index);
    if (type == LUA_TFUNCTION) value_fail(value, "is a function, which a state cannot keep");
    if (type == LUA_TTABLE) {
        save_table(saver, value);
    } else {
        struct key plain = key_at(saver->lua, value->index);
        if (plain.kind == KEY_FLOAT && isnan(plain.number))
            value_fail(value, "is not a number (NaN), as from 0/0");
        save_plain(saver, &plain);
    }
    check_size(saver, 0);
}

void state_save(const struct value *state, struct buffer *bytes) {
    value_expect(state, LUA_TTABLE);
    lua_createtable(state->lua, 0, 8);
    struct saver saver = {state->lua, bytes, .seen = lua_gettop(state->lua)};
    bytes->size = 0;
    save_value(&saver, state);
    lua_pop(state->lua, 1);
}

/* ---------------------------------------------------------------- Loading */

struct loader {
    lua_State *lua;
    const uint8_t *at, *end;
    int tables; /* The stack index of the list of those that have ended. */
    lua_Integer ended;
    int depth;
};

static void push_value(struct loader *loader);

static void require(const struct loader *loader, bool is_sound) {
    if (!is_sound) sandbox_fail(loader->lua, "the saved state is damaged");
}

static uint64_t next_number(struct loader *loader) {
    uint64_t number;
    require(loader, varint_read(&loader->at, loader->end, &number));
    return number;
}

/* Each thing that is counted takes at least a byte. */
static int checked_count(const struct loader *loader, uint64_t count) {
    require(loader, count <= (uint64_t)(loader->end - loader->at));
    return (int)count;
}

static void push_constant(struct loader *loader, uint64_t constant) {
    if (constant == CONSTANT_FLOAT) {
        lua_pushnumber(loader->lua, (union float_bits){.bits = next_number(loader)}.number);
    } else if (constant == CONSTANT_WIDE_INTEGER) {
        uint64_t zigzag = next_number(loader);
        lua_pushinteger(loader->lua, (lua_Integer)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1));
    } else if (constant == CONSTANT_EARLIER_TABLE) {
        lua_Integer number = (lua_Integer)next_number(loader);
        require(loader, lua_rawgeti(loader->lua, loader->tables, number) == LUA_TTABLE);
    } else {
        require(loader, constant <= CONSTANT_TRUE);
        lua_pushboolean(loader->lua, constant == CONSTANT_TRUE);
    }
}

static void push_table(struct loader *loader, int length) {
    int others = checked_count(loader, next_number(loader));
    require(loader, ++loader->depth <= SCRIPT_MAX_DEPTH);
    luaL_checkstack(loader->lua, 3, NULL);
    lua_createtable(loader->lua, length, others);
    for (int position = 1; position <= length; position++) {
        push_value(loader);
        lua_rawseti(loader->lua, -2, position);
    }
    for (int i = 0; i < others; i++) {
        push_value(loader);
        push_value(loader);
        lua_rawset(loader->lua, -3);
    }
    loader->depth--;
    lua_pushvalue(loader->lua, -1);
    lua_rawseti(loader->lua, loader->tables, ++loader->ended);
}

static void push_value(struct loader *loader) {
    uint64_t head = next_number(loader), rest = head >> KIND_BITS;
    switch (head & ((1U << KIND_BITS) - 1)) {
    case KIND_CONSTANT:
        push_constant(loader, rest);
        break;
    case KIND_NATURAL:
        lua_pushinteger(loader->lua, (lua_Integer)rest);
        break;
    case KIND_STRING:
        lua_pushlstring(loader->lua, (const char *)loader->at, (size_t)checked_count(loader, rest));
        loader->at += rest;
        break;
    default:
        push_table(loader, checked_count(loader, rest));
    }
}

void state_push(lua_State *lua, const struct buffer *bytes) {
    lua_createtable(lua, 16, 0);
    struct loader loader = {.lua = lua, .tables = lua_gettop(lua)};
    require(&loader, bytes->size > 0 && bytes->size <= SCRIPT_MAX_STATE_BYTES);
    loader.at = bytes->data;
    loader.end = bytes->data + bytes->size;
    sandbox_charge(lua, bytes->size);
    push_value(&loader);
    require(&loader, loader.at == loader.end && lua_istable(lua, -1));
    lua_remove(lua, loader.tables);
}
