#include "committer.h"

#include "log.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { RETRY_MS = 250 };

static void commit(struct store *store, struct batch *batch) {
    bool failed = false;
    for (enum store_status status; (status = store_commit(store, batch)) != STORE_OK;
         failed = true) {
        if (status == STORE_FATAL) {
            log_line(LOG_LEVEL_ERROR,
                     "cannot save: %s; stopping, with nothing unsaved acknowledged",
                     store_problem(store));
            _Exit(EXIT_FAILURE);
        }
        if (!failed)
            log_line(LOG_LEVEL_ERROR, "cannot save: %s; play is paused until that is mended",
                     store_problem(store));
        uv_sleep(RETRY_MS);
    }
    if (failed) log_line(LOG_LEVEL_WARNING, "saving works again");
}

static void work(void *context) {
    struct committer *committer = context;
    for (uv_sem_wait(&committer->work); committer->batch; uv_sem_wait(&committer->work)) {
        commit(committer->store, committer->batch);
        atomic_store(&committer->finished, true);
        uv_async_send(&committer->done);
    }
}

static void report(uv_async_t *done) {
    struct committer *committer = done->data;
    if (atomic_exchange(&committer->finished, false)) committer->committed(committer->context);
}

void committer_start(struct committer *committer, uv_loop_t *loop) {
    committer->done.data = committer;
    if (uv_sem_init(&committer->work, 0) == 0 &&
        uv_async_init(loop, &committer->done, report) == 0 &&
        uv_thread_create(&committer->thread, work, committer) == 0)
        return;
    log_line(LOG_LEVEL_ERROR, "cannot start the store's thread");
    _Exit(EXIT_FAILURE);
}

void committer_submit(struct committer *committer, struct batch *batch) {
    committer->batch = batch;
    uv_sem_post(&committer->work);
}

void committer_stop(struct committer *committer) {
    committer_submit(committer, NULL);
    uv_thread_join(&committer->thread);
    uv_sem_destroy(&committer->work);
    uv_close((uv_handle_t *)&committer->done, NULL);
}
