/* Look-ups read on a connection and a thread of their own, so none sits in front of a move. They
 * run one at a time, and accounts take turns. Each sees what was committed before it was asked. */
#ifndef MEADOW_LOOK_UPS_H
#define MEADOW_LOOK_UPS_H

#include "call.h"

struct look_ups {
    struct fair_queue queue; /* Of sessions. */
    struct batch batch;      /* Empty unless the reader has it. */
    struct session *asker;   /* Whose turn it is, or NULL if they have gone. */
};

/* Waits for the reader, then runs `ask`, which may use call_read. */
void call_look_up(struct call *call, call_step *ask);
/* Like call_store. What the operation points to must be in `look_ups->batch.arena`. */
struct op *call_read(struct call *call, enum op_kind kind, call_step *resume);

/* Call once everything before the session's request is committed. */
void look_ups_add(struct core *core, struct session *session);
bool look_ups_are_reading(const struct core *core);

#endif
