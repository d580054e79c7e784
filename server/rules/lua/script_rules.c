#include "script_rules.h"

#include "keys.h"
#include "values.h"

#include <ctype.h>
#include <sodium.h>

/* The functions come first, in the order of enum script_function. */
enum { NAME = SCRIPT_FUNCTION_COUNT, TITLE, RULES, PLAYERS, OPTIONS, HIDDEN, FIELDS };
static const char *const table_fields[] = {"setup", "moves", "play",    "view",    "guess",  "name",
                                           "title", "rules", "players", "options", "hidden", NULL};

enum { MIN, MAX, DEFAULT, HELP, OPTION_FIELDS };
static const char *const option_fields[] = {"min", "max", "default", "help", NULL};

const char *script_function_name(enum script_function function) {
    return table_fields[function];
}

/* ---------------------------------------------------------------- Lines to blame
 * Lua does not record where a table's field was set, so the text is searched. */

static const char *find_assignment(const char *text, const char *from, const char *name) {
    for (const char *at = from; *name && (at = strstr(at, name)) != NULL; at++) {
        const char *sign = at + strlen(name) + strspn(at + strlen(name), " \t");
        bool starts_word = at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (starts_word && sign[0] == '=' && sign[1] != '=') return at;
    }
    return NULL;
}

/* Where the field is set, or else where the file returns its table. */
static size_t line_of_field(const char *text, const char *name) {
    const char *table = text;
    for (const char *at = text; (at = strstr(at, "\nreturn")) != NULL;) table = ++at;
    const char *place = find_assignment(text, table, name);
    if (!place) place = find_assignment(text, text, name);
    if (!place) place = table;
    size_t line = 1;
    for (; text < place; text++) line += *text == '\n';
    return line;
}

static void blame_field(lua_State *lua, const struct script_rules *rules, const char *name) {
    sandbox_blame(lua, NULL, line_of_field(rules->source.text, name));
}

/* ---------------------------------------------------------------- The table */

static void copy_text(char *out, struct text text) {
    memcpy(out, text.bytes, text.length + 1);
}

static void read_players(struct script_rules *rules, const struct value *players) {
    if (!players->index || !lua_istable(players->lua, players->index) ||
        value_list(players, SIZE_MAX) != 2)
        value_fail(players, "must be the least and the most, such as {2, 4}");
    struct value least = value_element(players, 1), most = value_element(players, 2);
    rules->min_players = (int)value_integer(&least, 1, SCRIPT_MAX_PLAYERS);
    rules->max_players = (int)value_integer(&most, rules->min_players, SCRIPT_MAX_PLAYERS);
}

static void read_option(struct script_option *option, const struct value *value) {
    struct value fields[OPTION_FIELDS];
    value_fields(value, option_fields, fields, NULL);
    option->min = (int32_t)value_integer(&fields[MIN], INT32_MIN, INT32_MAX);
    option->max = (int32_t)value_integer(&fields[MAX], option->min, INT32_MAX);
    option->preset = (int32_t)value_integer(&fields[DEFAULT], option->min, option->max);
    if (fields[HELP].index)
        copy_text(option->help, value_line(&fields[HELP], SCRIPT_MAX_HELP_BYTES));
}

static void read_options(struct script_rules *rules, const struct value *options) {
    lua_State *lua = options->lua;
    value_expect(options, LUA_TTABLE);
    struct keys names = keys_in_order(lua, options->index);
    if (names.count > SCRIPT_MAX_OPTIONS)
        value_fail(options, "has %zu entries, and the limit is %d", names.count,
                   SCRIPT_MAX_OPTIONS);
    for (size_t i = 0; i < names.count; i++) {
        const struct key *name = &names.list[i];
        if (name->kind != KEY_STRING) value_fail(options, "must have names as its keys");
        blame_field(lua, rules, name->string);
        key_push(lua, name);
        lua_rawget(lua, options->index);
        struct value option = {lua, lua_gettop(lua), options, .name = name->string};
        if (!value_is_word(name->string, name->length))
            value_fail(&option, "must be named with " VALUE_WORD_RULE);
        copy_text(rules->options[i].name, (struct text){name->string, name->length});
        read_option(&rules->options[i], &option);
        value_drop(&option);
    }
    rules->option_count = names.count;
}

static size_t line_of_function(const struct value *function) {
    lua_Debug about;
    value_expect(function, LUA_TFUNCTION);
    lua_pushvalue(function->lua, function->index);
    lua_getinfo(function->lua, ">S", &about);
    if (about.linedefined < 1) value_fail(function, "must be a function that the file defines");
    return (size_t)about.linedefined;
}

static void read_field(struct script_rules *rules, size_t field, const struct value *value) {
    switch (field) {
    case NAME:
        copy_text(rules->name, value_word(value));
        break;
    case TITLE:
        copy_text(rules->title, value_line(value, SCRIPT_MAX_TITLE_BYTES));
        break;
    case RULES:
        copy_text(rules->rules, value_lines(value, SCRIPT_MAX_RULES_BYTES));
        break;
    case PLAYERS:
        read_players(rules, value);
        break;
    case OPTIONS:
        if (value->index) read_options(rules, value);
        break;
    case HIDDEN:
        rules->hidden = value_flag(value);
        break;
    default:
        if (value->index || field != SCRIPT_GUESS) rules->lines[field] = line_of_function(value);
    }
}

/* The first key that is no field's name, or "". */
static const char *unknown_field(const struct value *table) {
    struct keys keys = keys_in_order(table->lua, table->index);
    for (size_t i = 0; i < keys.count; i++) {
        if (keys.list[i].kind != KEY_STRING) continue;
        size_t field = 0;
        while (field < FIELDS && strcmp(table_fields[field], keys.list[i].string) != 0) field++;
        if (field == FIELDS) return keys.list[i].string;
    }
    return "";
}

static void read_table(lua_State *lua, void *context) {
    struct script_rules *rules = context;
    struct value table = value_root(lua, ""), fields[FIELDS];
    blame_field(lua, rules, "");
    if (!lua_istable(lua, table.index))
        sandbox_fail(lua, "the file must end by returning the game's table: return {name = ...}");
    blame_field(lua, rules, unknown_field(&table));
    value_fields(&table, table_fields, fields, NULL);
    for (size_t field = 0; field < FIELDS; field++) {
        blame_field(lua, rules, fields[field].index ? table_fields[field] : "");
        read_field(rules, field, &fields[field]);
    }
}

struct script_rules *script_rules_load(struct script_engine *engine, const void *bytes, size_t size,
                                       bool replaying, struct text_problem *problem) {
    struct text_file file;
    if (!text_file_from_bytes(&file, bytes, size, problem)) return NULL;
    size_t mark = strlen(TEXT_BYTE_ORDER_MARK);
    const char *text = file.text + (strncmp(file.text, TEXT_BYTE_ORDER_MARK, mark) ? 0 : mark);
    size_t length = strlen(text);

    struct script_rules *rules = allocate(sizeof *rules);
    rules->source.text = memcpy(allocate(length + 1), text, length);
    crypto_hash_sha256(rules->source.hash, (const uint8_t *)text, length);
    text_file_close(&file);
    if (script_engine_run(engine, &rules->source, replaying, read_table, rules, problem))
        return rules;
    script_rules_free(rules);
    return NULL;
}

struct script_rules *script_rules_copy(const struct script_rules *rules) {
    struct script_rules *copy = memcpy(allocate(sizeof *copy), rules, sizeof *copy);
    size_t size = strlen(rules->source.text) + 1;
    copy->source.text = memcpy(allocate(size), rules->source.text, size);
    return copy;
}

void script_rules_free(struct script_rules *rules) {
    if (rules) free(rules->source.text);
    free(rules);
}
