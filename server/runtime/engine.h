/* Runs the core on a libuv loop: gives it the time, threads for its store and its bots, and
 * flushes it once in each pass, just before the loop waits. */
#ifndef MEADOW_ENGINE_H
#define MEADOW_ENGINE_H

#include "core.h"
#include "meter.h"
#include "store.h"

#include <uv.h>

struct engine;

#define ENGINE_STOPPING "The server is stopping."

/* Work that a part of the server does in each pass. Either function may be NULL, and returns
 * whether it has more to do, so that the loop does not sleep. */
struct engine_hook {
    bool (*before_flush)(void *context);
    bool (*after_flush)(void *context);
    void *context;
    struct engine_hook *next;
};

/* Call before any thread starts. `reader` is a second connection to the store, for look-ups. All
 * must outlive the engine. */
struct engine *engine_start(uv_loop_t *loop, const struct core_settings *settings,
                            struct rulebook *rulebook, struct store *store, struct store *reader,
                            uint32_t boot);
uv_loop_t *engine_loop(const struct engine *engine);
/* The core, with its time brought up to date. */
struct core *engine_core(struct engine *engine);
const struct meter *engine_meter(const struct engine *engine);
/* The hook must live until the engine has stopped. */
void engine_add_hook(struct engine *engine, struct engine_hook *hook);
/* When work that is not a move, and starts now, must stop for this pass, by uv_hrtime. It gets a
 * quarter of the pass's time so far, so a busy server neither starves it nor waits for it. */
uint64_t engine_slice_end_ns(const struct engine *engine);
/* Commits what is pending, says goodbye to every session, then closes its own handles. */
void engine_stop(struct engine *engine);
bool engine_is_stopping(const struct engine *engine);
/* Says why this server cannot serve everyone just now, in static text, or with NULL that it can. */
void engine_report_trouble(struct engine *engine, const char *trouble);
const char *engine_trouble(const struct engine *engine);
/* Whether another node would serve a new client better. */
void engine_report_worse_off(struct engine *engine, bool worse_off);
bool engine_is_worse_off(const struct engine *engine);
/* Call once the loop has ended. */
void engine_free(struct engine *engine);

#endif
