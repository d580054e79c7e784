/* Group commit. One batch gathers while the store has the other, each with the messages that wait
 * for it. So a lone move waits for one sync, and a thousand share one. */
#ifndef MEADOW_COMMIT_H
#define MEADOW_COMMIT_H

#include "context.h"

typedef void op_done(struct core *core, struct op *op, void *subject);

/* What to do once an operation is committed. */
struct follow_up {
    struct op *op;
    op_done *done; /* Or NULL. */
    void *subject;
    struct session *waiter; /* Whose request goes on after `done`, or NULL. */
    struct follow_up *prev, *next;
};

struct stage {
    struct batch batch;
    struct follow_up *follow_ups;
    struct buffer outbox;
};

struct commits {
    struct stage stages[2], *gathering, *committing;
    uint64_t started_ms, next_ms;
    bool paused; /* Players have been told that this one is slow. */
};

/* The batch that is gathering. */
static inline struct batch *commit_batch(const struct core *core) {
    return &core->commits->gathering->batch;
}

/* Adds an operation to it. */
struct follow_up *commit_ask(struct core *core, enum op_kind kind, op_done *done, void *subject);
/* Copies text for an operation to use. */
char *commit_keep(struct core *core, const char *text);
/* Hands the gathering batch to the store. */
void commit_start(struct core *core);
/* For a follow-up: whether the commit left out this room, which the server no longer holds. */
bool commit_refused(const struct core *core, uint64_t room_id);
void commit_end(struct core *core);
size_t commit_backlog_bytes(const struct core *core);

#endif
