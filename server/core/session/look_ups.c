#include "look_ups.h"

void call_look_up(struct call *call, call_step *ask) {
    call_wait(call, ask);
    outbox_add(call->core, OUTBOX_LOOK_UP, NULL, call->session, 0);
}

struct op *call_read(struct call *call, enum op_kind kind, call_step *resume) {
    call_wait(call, resume);
    call->core->look_ups->batch.unix_s = call->core->unix_s;
    return batch_add(&call->core->look_ups->batch, kind);
}

void look_ups_add(struct core *core, struct session *session) {
    if (!session->closed)
        session->turn = fair_queue_join(&core->look_ups->queue, session->owner, session);
}

bool look_ups_are_reading(const struct core *core) {
    return !batch_is_empty(&core->look_ups->batch);
}
