/* Reads the values that rules hand back. Each function fails the run if a value is not as asked,
 * and says where it is, as in `view[2].row[5].colour`. Metatables are not consulted. */
#ifndef MEADOW_VALUES_H
#define MEADOW_VALUES_H

#include "sandbox.h"

/* A value on Lua's stack, and the way to it. */
struct value {
    lua_State *lua;
    int index; /* From the bottom of the stack. 0 for a field that is absent. */
    const struct value *parent;
    const char *name; /* Its key, or NULL if that is `position`. */
    lua_Integer position;
};

struct text {
    const char *bytes; /* With a NUL behind them. */
    size_t length;
};

/* The value on top of the stack. */
struct value value_root(lua_State *lua, const char *name);
/* Pushes an element of a list. */
struct value value_element(const struct value *list, size_t position);
/* Pops `value` and all that is above it. */
void value_drop(const struct value *value);

/* The message goes on from the value's name: "must be ...". */
_Noreturn void value_fail(const struct value *value, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void value_expect(const struct value *value, int type);

/* In a list, false stands for something left out, as by `condition and thing`. */
static inline bool value_is_false(const struct value *element) {
    return !lua_toboolean(element->lua, element->index);
}

/* The length of a table whose keys are exactly 1 to some number up to `max`. */
size_t value_list(const struct value *value, size_t max);
/* Pushes the fields of a table that may have only those in `names`, which ends with NULL. One that
 * is false counts as absent. With `list_length`, the table may be a list as well. */
void value_fields(const struct value *value, const char *const names[], struct value fields[],
                  size_t *list_length);

lua_Integer value_integer(const struct value *value, lua_Integer min, lua_Integer max);
/* False if it is absent. */
bool value_flag(const struct value *value);
/* The place of a string in `words`, which ends with NULL. */
size_t value_choice(const struct value *value, const char *const words[]);

/* Each of these takes UTF-8 that is safe for a terminal. A number counts as its text. */
struct text value_line(const struct value *value, size_t max_bytes);
struct text value_lines(const struct value *value, size_t max_bytes);
/* Words with one space between them. */
struct text value_move(const struct value *value);
/* A name that programs use, by the rule of value_is_word. */
struct text value_word(const struct value *value);

#define VALUE_WORD_RULE                                                                            \
    "a lower-case word of up to 32 letters, digits, '_' or '-', starting with a letter"
bool value_is_word(const char *text, size_t length);

#endif
