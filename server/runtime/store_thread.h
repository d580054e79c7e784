/* A thread that gives a store one batch at a time, so that the loop never waits for the disk. */
#ifndef MEADOW_STORE_THREAD_H
#define MEADOW_STORE_THREAD_H

#include "store.h"

#include <uv.h>

struct store_job {
    enum store_status (*run)(void *context, struct store *store, struct batch *batch);
    /* Runs on the loop after each batch. */
    void (*done)(void *context);
    /* For the log: what it does, and what waits while it cannot. */
    const char *verb, *doing, *waiting;
};

struct store_thread {
    struct store *store;
    const struct store_job *job;
    void *context;

    uv_thread_t thread;
    uv_sem_t work;
    uv_async_t done;
    struct batch *batch;
    _Atomic bool finished;
};

/* Set the first three fields first. Trouble that may pass is logged and retried. Any other ends the
 * process at once, with nothing acknowledged. */
void store_thread_start(struct store_thread *thread, uv_loop_t *loop);
void store_thread_submit(struct store_thread *thread, struct batch *batch);
/* Call with no batch in flight. */
void store_thread_stop(struct store_thread *thread);

#endif
