/* A game's state as a byte string. Equal states give equal bytes, on any machine. */
#ifndef MEADOW_STATE_BYTES_H
#define MEADOW_STATE_BYTES_H

#include "values.h"

/* Replaces `bytes`. Fails the run for whatever would not come back the same: a function, a
 * metatable, NaN, or a table that holds itself. A table that is in two places comes back as one. */
void state_save(const struct value *state, struct buffer *bytes);
/* Pushes the state. Fails the run for bytes that are damaged. */
void state_push(lua_State *lua, const struct buffer *bytes);

#endif
