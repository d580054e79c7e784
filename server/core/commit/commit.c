#include "commit.h"

#include "journal.h"

#include <utlist.h>

enum { BUSY_MOVES = 4 };

struct follow_up *commit_ask(struct core *core, enum op_kind kind, op_done *done, void *subject) {
    struct stage *stage = core->commits->gathering;
    struct follow_up *follow_up = arena_take(&stage->batch.arena, sizeof *follow_up);
    *follow_up =
        (struct follow_up){.op = batch_add(&stage->batch, kind), .done = done, .subject = subject};
    DL_APPEND(stage->follow_ups, follow_up);
    return follow_up;
}

char *commit_keep(struct core *core, const char *text) {
    return arena_text(&commit_batch(core)->arena, text);
}

/* After such a batch the next waits for the next millisecond. On a fast disk a busy server would
 * otherwise spend more on syncs than on moves, and a crowd would sign in one to a transaction. */
static bool is_busy(const struct batch *batch) {
    return batch->journal.size >= BUSY_MOVES * JOURNAL_ENTRY_BYTES ||
           (batch->first && batch->first->kind == OP_SIGN_IN);
}

void commit_start(struct core *core) {
    struct commits *commits = core->commits;
    struct stage *stage = commits->committing = commits->gathering;
    commits->gathering = &commits->stages[stage == &commits->stages[0]];
    commits->started_ms = core->real_ms;
    commits->next_ms = core->real_ms + is_busy(&stage->batch);
    stage->batch.unix_s = core->unix_s;
    core->host.commit(core->host.context, &stage->batch);
}

bool commit_refused(const struct core *core, uint64_t room_id) {
    return batch_refuses(&core->commits->committing->batch, room_id);
}

void commit_end(struct core *core) {
    batch_reset(&core->commits->committing->batch);
    core->commits->committing->follow_ups = NULL;
    core->commits->committing = NULL;
}

size_t commit_backlog_bytes(const struct core *core) {
    const struct stage *stage = core->commits->gathering;
    return stage->outbox.size + stage->batch.journal.size + stage->batch.arena.used;
}
