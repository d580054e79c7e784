/* A node's right to its rooms, in a database that several share. A room belongs to the node that
 * its row names, for as long as that node has a row in `nodes`. Every batch starts by renewing that
 * row, and removing it folds the node's journal in the same transaction, so a write either is
 * recovered or never commits. This half runs on the store's thread; lease_keeper.h is the loop's.
 */
#ifndef MEADOW_LEASE_H
#define MEADOW_LEASE_H

#include "work.h"

/* All zero for a server that is alone, whose data directory's lock does this job. */
struct lease {
    uint32_t length_ms;
    uint32_t node;  /* 0 while it has none. */
    bool connected; /* To the other nodes. */
    bool lost;      /* The core has yet to be told. */
    bool rewound;   /* It was lost with commits that the database no longer has. */
    uint32_t rewinds;
    /* The row counts commits from a random start, so it cannot be taken for another node's. */
    int64_t first_batch, last_committed;
    /* These two are as of a commit that may yet fail. */
    int64_t batches, commands_read;
    int64_t commands_seen;
};

/* Each of these is a transaction of its own. */
enum store_status lease_begin_run(struct lease *lease, struct sql *sql, uint32_t *boot);
/* Frees a node's rooms for the others at once. */
enum store_status lease_give_up(struct sql *sql, uint32_t node);
/* Whether a commit whose reply was lost happened, even if the node has been removed since. */
bool lease_find_last_batch(const struct lease *lease, struct sql *sql);

/* Most batches hold only moves. Such a one can renew the lease and commit in one statement. False
 * if the store failed, or if the lease is lost, which lease_begin_batch then finds. */
bool lease_can_append(const struct lease *lease, const struct batch *batch);
bool lease_append(struct lease *lease, struct sql *sql, const struct batch *batch);

/* Begins a batch's transaction, and keeps others from the node's rooms until it ends. A node that
 * has lost its lease comes back as a new one, and the batch `refuses_all`. So does a node whose
 * commits the database has lost, as a promoted standby can have, and the batch also
 * `follows_rewind`. On failure no transaction is open. */
enum store_status lease_begin_batch(struct lease *lease, struct sql *sql, struct batch *batch);
void lease_list_nodes(struct lease *lease, struct work *work, struct op_membership *membership);
void lease_note_commit(struct lease *lease);

#endif
