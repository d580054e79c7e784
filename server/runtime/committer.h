/* The store's thread: commits one batch at a time, so that the loop never waits for the disk. */
#ifndef MEADOW_COMMITTER_H
#define MEADOW_COMMITTER_H

#include "store.h"

#include <uv.h>

struct committer {
    struct store *store;
    /* Runs on the loop after each durable commit. */
    void (*committed)(void *context);
    void *context;
    uv_thread_t thread;
    uv_sem_t work;
    uv_async_t done;
    struct batch *batch;
    _Atomic bool finished;
};

/* Set the first three fields first. Trouble that may pass is logged and retried. Any other ends the
 * process at once, with nothing acknowledged. */
void committer_start(struct committer *committer, uv_loop_t *loop);
void committer_submit(struct committer *committer, struct batch *batch);
/* Call with no batch in flight. */
void committer_stop(struct committer *committer);

#endif
