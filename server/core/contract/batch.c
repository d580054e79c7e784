#include "batch.h"

#include "journal.h"

#include <string.h>

struct op *batch_add(struct batch *batch, enum op_kind kind) {
    struct op *op = arena_take(&batch->arena, sizeof *op);
    op->kind = kind;
    *(batch->last ? &batch->last->next : &batch->first) = op;
    batch->last = op;
    return op;
}

bool batch_is_empty(const struct batch *batch) {
    return !batch->first && !batch->journal.size;
}

void batch_refuse(struct batch *batch, uint64_t room_id) {
    if (!batch_refuses(batch, room_id)) buffer_append(&batch->refused, &room_id, sizeof room_id);
}

bool batch_refuses(const struct batch *batch, uint64_t room_id) {
    if (batch->refuses_all) return true;
    for (size_t at = 0; at < batch->refused.size; at += sizeof room_id)
        if (memcmp(batch->refused.data + at, &room_id, sizeof room_id) == 0) return true;
    return false;
}

void batch_drop_refused(const struct batch *batch, struct buffer *journal) {
    size_t kept = 0;
    for (size_t at = 0; at < journal->size; at += JOURNAL_ENTRY_BYTES) {
        if (batch_refuses(batch, journal_read(journal->data + at).room_id)) continue;
        memmove(journal->data + kept, journal->data + at, JOURNAL_ENTRY_BYTES);
        kept += JOURNAL_ENTRY_BYTES;
    }
    journal->size = kept;
}

void batch_reset(struct batch *batch) {
    arena_reset(&batch->arena);
    batch->first = batch->last = NULL;
    batch->journal.size = batch->refused.size = 0;
    batch->journal_unused = 0;
    batch->refuses_all = batch->follows_rewind = batch->resigns = false;
}

void batch_free(struct batch *batch) {
    arena_free(&batch->arena);
    buffer_free(&batch->journal);
    buffer_free(&batch->refused);
}
