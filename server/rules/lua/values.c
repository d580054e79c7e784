#include "values.h"

#include "script_limits.h"
#include "text.h"

#include <lauxlib.h>
#include <stdarg.h>

enum { PATH_SIZE = 120, WORDS_SIZE = 120 };

struct value value_root(lua_State *lua, const char *name) {
    return (struct value){.lua = lua, .index = lua_gettop(lua), .name = name};
}

struct value value_element(const struct value *list, size_t position) {
    lua_rawgeti(list->lua, list->index, (lua_Integer)position);
    return (struct value){list->lua, lua_gettop(list->lua), list, NULL, (lua_Integer)position};
}

void value_drop(const struct value *value) {
    lua_settop(value->lua, value->index - 1);
}

/* ---------------------------------------------------------------- Failing */

static void write_path(const struct value *value, char path[PATH_SIZE]) {
    if (value->parent) write_path(value->parent, path);
    size_t used = strlen(path);
    if (value->name)
        snprintf(path + used, PATH_SIZE - used, "%s%s", used ? "." : "", value->name);
    else
        snprintf(path + used, PATH_SIZE - used, "[%lld]", value->position);
}

void value_fail(const struct value *value, const char *format, ...) {
    char path[PATH_SIZE] = "", complaint[TEXT_CAUSE_SIZE];
    write_path(value, path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    sandbox_fail(value->lua, "%s %s", *path ? path : "the game's table", complaint);
}

static int type_of(const struct value *value) {
    return value->index ? lua_type(value->lua, value->index) : LUA_TNIL;
}

static _Noreturn void fail_for_type(const struct value *value, const char *wanted) {
    if (type_of(value) == LUA_TNIL) value_fail(value, "is missing; it must be a %s", wanted);
    value_fail(value, "must be a %s, not a %s", wanted, luaL_typename(value->lua, value->index));
}

void value_expect(const struct value *value, int type) {
    if (type_of(value) != type) fail_for_type(value, lua_typename(value->lua, type));
}

static const char *joined(const char *const words[], char out[WORDS_SIZE]) {
    *out = '\0';
    for (size_t i = 0; words[i]; i++) {
        size_t used = strlen(out);
        const char *separator = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(out + used, WORDS_SIZE - used, "%s%s", separator, words[i]);
    }
    return out;
}

/* ---------------------------------------------------------------- Tables */

/* Counts a table's whole-number keys, to see whether they run from 1 with no gap. */
struct positions {
    size_t count;
    lua_Integer last;
};

/* Takes the key on top of the stack. */
static void count_position(const struct value *list, struct positions *positions) {
    lua_Integer position = lua_isinteger(list->lua, -1) ? lua_tointeger(list->lua, -1) : 0;
    if (position < 1)
        value_fail(list, "must be a list that counts from 1, but has the key %s",
                   lua_isstring(list->lua, -1) ? lua_tostring(list->lua, -1) : "of another type");
    if (position > positions->last) positions->last = position;
    positions->count++;
}

static size_t length_without_gaps(const struct value *list, struct positions positions) {
    sandbox_charge(list->lua, positions.count);
    if ((size_t)positions.last == positions.count) return positions.count;
    lua_Integer gap = 1;
    while (lua_rawgeti(list->lua, list->index, gap) != LUA_TNIL) {
        lua_pop(list->lua, 1);
        gap++;
    }
    value_fail(list, "must be a list with no gaps, but has nothing at [%lld]", gap);
}

size_t value_list(const struct value *value, size_t max) {
    value_expect(value, LUA_TTABLE);
    struct positions positions = {0};
    for (lua_pushnil(value->lua); lua_next(value->lua, value->index);) {
        lua_pop(value->lua, 1);
        count_position(value, &positions);
    }
    if (positions.count > max)
        value_fail(value, "has %zu entries, and the limit is %zu", positions.count, max);
    return length_without_gaps(value, positions);
}

/* For words this short, a loop is several times as fast as the C library. */
static bool is_word(const char *word, const char *text, size_t length) {
    size_t same = 0;
    while (word[same] && word[same] == text[same]) same++;
    return !word[same] && same == length;
}

/* The place of the string at `index` in `words`, or that of their NULL. */
static size_t find_word(lua_State *lua, int index, const char *const words[]) {
    size_t length, place = 0;
    const char *text = lua_tolstring(lua, index, &length);
    while (words[place] && !is_word(words[place], text, length)) place++;
    return place;
}

void value_fields(const struct value *value, const char *const names[], struct value fields[],
                  size_t *list_length) {
    lua_State *lua = value->lua;
    value_expect(value, LUA_TTABLE);
    int count = 0;
    for (; names[count]; count++) fields[count] = (struct value){lua, 0, value, names[count], 0};
    luaL_checkstack(lua, 2 * count + LUA_MINSTACK, NULL);

    char words[WORDS_SIZE];
    struct positions positions = {0};
    int top = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, value->index);) {
        if (lua_type(lua, -2) != LUA_TSTRING) {
            if (!list_length)
                value_fail(value, "may have only the fields %s", joined(names, words));
            lua_pop(lua, 1);
            count_position(value, &positions);
            continue;
        }
        size_t place = find_word(lua, -2, names);
        if (!names[place])
            value_fail(value, "has the field \"%.40s\", which is not %s", lua_tostring(lua, -2),
                       joined(names, words));
        if (lua_toboolean(lua, -1)) fields[place].index = top + 2;
        /* The value stays where it is, and a copy of its key leads on. */
        lua_pushvalue(lua, -2);
        top += 2;
    }
    if (list_length) *list_length = length_without_gaps(value, positions);
}

/* ---------------------------------------------------------------- Numbers and choices */

lua_Integer value_integer(const struct value *value, lua_Integer min, lua_Integer max) {
    value_expect(value, LUA_TNUMBER);
    int is_whole;
    lua_Integer number = lua_tointegerx(value->lua, value->index, &is_whole);
    if (!is_whole || number < min || number > max)
        value_fail(value, "must be a whole number from %lld to %lld, not %s", min, max,
                   lua_tostring(value->lua, value->index));
    return number;
}

bool value_flag(const struct value *value) {
    if (value->index) value_expect(value, LUA_TBOOLEAN);
    return value->index != 0;
}

size_t value_choice(const struct value *value, const char *const words[]) {
    value_expect(value, LUA_TSTRING);
    size_t place = find_word(value->lua, value->index, words);
    char list[WORDS_SIZE];
    if (!words[place])
        value_fail(value, "is \"%.40s\", which is not %s", lua_tostring(value->lua, value->index),
                   joined(words, list));
    return place;
}

/* ---------------------------------------------------------------- Text */

static inline struct text bounded_text(const struct value *value, size_t max_bytes) {
    struct text text = {0};
    if (value->index) text.bytes = lua_tolstring(value->lua, value->index, &text.length);
    if (!text.bytes) fail_for_type(value, "string");
    if (text.length > max_bytes)
        value_fail(value, "is %zu bytes long, and the limit is %zu", text.length, max_bytes);
    return text;
}

static void check_unusual(const struct value *value, const char *text, size_t length) {
    char *clean = sandbox_grow(value->lua, NULL, 0, length + 1);
    sandbox_charge(value->lua, length);
    if (strlen(text_clean(clean, length + 1, text, length)) != length ||
        memcmp(clean, text, length) != 0)
        value_fail(value, "must be UTF-8 with no control characters, but is \"%.60s\"", clean);
}

static inline void check_safe(const struct value *value, const char *text, size_t length) {
    size_t plain = 0;
    while (plain < length && text[plain] >= ' ' && text[plain] <= '~') plain++;
    if (plain < length) check_unusual(value, text, length);
}

struct text value_line(const struct value *value, size_t max_bytes) {
    struct text text = bounded_text(value, max_bytes);
    check_safe(value, text.bytes, text.length);
    return text;
}

struct text value_lines(const struct value *value, size_t max_bytes) {
    struct text text = bounded_text(value, max_bytes);
    for (size_t at = 0; at < text.length;) {
        const char *end = memchr(text.bytes + at, '\n', text.length - at);
        size_t length = end ? (size_t)(end - text.bytes) - at : text.length - at;
        check_safe(value, text.bytes + at, length);
        at += length + 1;
    }
    return text;
}

struct text value_move(const struct value *value) {
    struct text move = value_line(value, VIEW_MAX_MOVE_BYTES);
    bool needs_word = true;
    for (size_t at = 0; at < move.length; at++) {
        if (needs_word && move.bytes[at] == ' ') break;
        needs_word = move.bytes[at] == ' ';
    }
    if (needs_word)
        value_fail(value, "must be words with one space between them, but is \"%s\"", move.bytes);
    return move;
}

bool value_is_word(const char *text, size_t length) {
    return length <= SCRIPT_MAX_WORD_BYTES && *text >= 'a' && *text <= 'z' &&
           strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-") == length;
}

struct text value_word(const struct value *value) {
    struct text word = bounded_text(value, SIZE_MAX);
    if (!value_is_word(word.bytes, word.length))
        value_fail(value, "must be " VALUE_WORD_RULE ", but is \"%.40s\"", word.bytes);
    return word;
}
