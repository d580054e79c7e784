/* A table's keys in an order that is the same in every run, which Lua's own is not: whole numbers
 * rising, strings in byte order, other numbers rising, false and true. */
#ifndef MEADOW_KEYS_H
#define MEADOW_KEYS_H

#include "sandbox.h"

enum key_kind { KEY_INTEGER, KEY_STRING, KEY_FLOAT, KEY_BOOLEAN };

struct key {
    enum key_kind kind;
    uint32_t length; /* Of a string. */
    union {
        lua_Integer integer; /* Also a boolean. */
        lua_Number number;
        const char *string;
    };
};

/* Lasts until the run ends. */
struct keys {
    struct key *list;
    size_t count;
};

/* These two fail the run for a key that is a table or a function, which has no order. */
struct key key_at(lua_State *lua, int index);
struct keys keys_in_order(lua_State *lua, int table);

int key_compare(const struct key *a, const struct key *b);
void key_push(lua_State *lua, const struct key *key);

#endif
