/* Requests that have waited for their turn: for their share to refill, or for the reader. */
#ifndef MEADOW_TURNS_H
#define MEADOW_TURNS_H

#include "context.h"

/* Goes on with those whose turn has come. */
void turns_take(struct core *core);
uint64_t turns_due_ms(const struct core *core);
/* Call with no request waiting. */
void turns_free(struct core *core);

#endif
