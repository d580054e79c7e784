/* One transaction: moves for the journal, and operations to run in order. The store owns the batch
 * until it reports the commit, and puts its answers in the batch's arena. */
#ifndef MEADOW_BATCH_H
#define MEADOW_BATCH_H

#include "operations.h"

struct batch {
    struct arena arena;
    struct op *first, *last;
    int64_t unix_s;
    struct buffer journal;   /* Entries to append; see journal.h. */
    uint64_t journal_end;    /* Entries since the core was made, these included. */
    uint64_t journal_unused; /* If not 0, the entries up to here are all covered by checkpoints. */
    /* The ids, as uint64_t, of rooms that this server no longer holds. The store lists them, and
     * commits none of their writes in this batch. */
    struct buffer refused;
    bool refuses_all;    /* Its lease is gone, and with it every room that it held. */
    bool follows_rewind; /* The store has lost earlier commits, so memory may be wrong about
                            anything. */
    bool resigns;        /* Asks to give the lease up first. */
};

struct op *batch_add(struct batch *batch, enum op_kind kind);
bool batch_is_empty(const struct batch *batch);
void batch_refuse(struct batch *batch, uint64_t room_id);
bool batch_refuses(const struct batch *batch, uint64_t room_id);
/* Removes from `journal` the entries of the rooms that `batch` refuses. */
void batch_drop_refused(const struct batch *batch, struct buffer *journal);
void batch_reset(struct batch *batch);
void batch_free(struct batch *batch);

#endif
