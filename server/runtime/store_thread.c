#include "store_thread.h"

#include "log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RETRY_MS = 250 };

static void run(void *context, const struct store_job *job, struct store *store,
                struct batch *batch) {
    char logged[STORE_PROBLEM_SIZE] = "";
    for (enum store_status status; (status = job->run(context, store, batch)) != STORE_OK;) {
        if (status == STORE_FATAL) {
            log_line(LOG_LEVEL_ERROR, "cannot %s: %s; stopping, with nothing unsaved acknowledged",
                     job->verb, store_problem(store));
            _Exit(EXIT_FAILURE);
        }
        if (strcmp(logged, store_problem(store)) != 0)
            log_line(LOG_LEVEL_ERROR, "cannot %s: %s; %s until that is mended", job->verb,
                     store_problem(store), job->waiting);
        snprintf(logged, sizeof logged, "%s", store_problem(store));
        uv_sleep(RETRY_MS);
    }
    if (*logged) log_line(LOG_LEVEL_WARNING, "%s works again", job->doing);
}

static void work(void *context) {
    struct store_thread *thread = context;
    for (uv_sem_wait(&thread->work); thread->batch; uv_sem_wait(&thread->work)) {
        run(thread->context, thread->job, thread->store, thread->batch);
        atomic_store(&thread->finished, true);
        uv_async_send(&thread->done);
    }
}

static void report(uv_async_t *done) {
    struct store_thread *thread = done->data;
    if (atomic_exchange(&thread->finished, false)) thread->job->done(thread->context);
}

void store_thread_start(struct store_thread *thread, uv_loop_t *loop) {
    thread->done.data = thread;
    if (uv_sem_init(&thread->work, 0) == 0 && uv_async_init(loop, &thread->done, report) == 0 &&
        uv_thread_create(&thread->thread, work, thread) == 0)
        return;
    log_line(LOG_LEVEL_ERROR, "cannot start the store's thread");
    _Exit(EXIT_FAILURE);
}

void store_thread_submit(struct store_thread *thread, struct batch *batch) {
    thread->batch = batch;
    uv_sem_post(&thread->work);
}

void store_thread_stop(struct store_thread *thread) {
    store_thread_submit(thread, NULL);
    uv_thread_join(&thread->thread);
    uv_sem_destroy(&thread->work);
    uv_close((uv_handle_t *)&thread->done, NULL);
}
