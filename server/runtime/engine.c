#include "engine.h"

#include "store_thread.h"

#include <sodium.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <utlist.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Memory goes back to the system when use has halved from at least this many rooms and sessions. */
enum { MIN_POPULATION_TO_TRIM = 16 };

struct engine {
    uv_loop_t *loop;
    struct core *core;
    struct store_thread writer, reader;
    struct rulebook *readers_rulebook;
    struct engine_hook *hooks;
    uv_prepare_t pass;
    uv_idle_t keep_awake;
    uv_timer_t alarm;
    uint64_t told_ms;
    struct meter meter;
    uint64_t woke_ns;  /* When this pass first used the core. 0 between passes. */
    uint64_t alarm_ns; /* When the alarm is due, or 0. */
    size_t peak_population;
    const char *trouble;
    bool worse_off;
    _Atomic bool stopping;
};

struct thinking {
    uv_work_t work;
    struct engine *engine;
    struct thought thought;
    uint64_t deadline_ns;
    char move[RULES_MOVE_SIZE];
};

uv_loop_t *engine_loop(const struct engine *engine) {
    return engine->loop;
}

const struct meter *engine_meter(const struct engine *engine) {
    return &engine->meter;
}

struct core *engine_core(struct engine *engine) {
    if (!engine->woke_ns) engine->woke_ns = uv_hrtime();
    if (engine->told_ms != uv_now(engine->loop)) {
        engine->told_ms = uv_now(engine->loop);
        core_set_time(engine->core, engine->told_ms, time(NULL));
    }
    return engine->core;
}

static void commit(void *context, struct batch *batch) {
    struct engine *engine = context;
    store_thread_submit(&engine->writer, batch);
    meter_note_moves(&engine->meter, core_stats(engine->core)->moves, engine->woke_ns);
    meter_commit_started(&engine->meter, uv_hrtime());
}

static void committed(void *context) {
    struct engine *engine = context;
    uint64_t durable_ns = uv_hrtime();
    core_committed(engine_core(engine));
    meter_commit_ended(&engine->meter, durable_ns, uv_hrtime());
}

static void look_up(void *context, struct batch *batch) {
    store_thread_submit(&((struct engine *)context)->reader, batch);
}

static enum store_status write_batch(void *engine, struct store *store, struct batch *batch) {
    (void)engine;
    return store_commit(store, batch);
}

static enum store_status read_and_decode(void *engine, struct store *store, struct batch *batch) {
    enum store_status status = store_look_up(store, batch);
    if (status == STORE_OK) core_decode_answer(batch, ((struct engine *)engine)->readers_rulebook);
    return status;
}

static void looked_up(void *engine) {
    core_looked_up(engine_core(engine));
}

static void start_store_threads(struct engine *engine, struct store *store, struct store *reader) {
    static const struct store_job writing = {write_batch, committed, "save", "saving",
                                             "play is paused"};
    static const struct store_job reading = {read_and_decode, looked_up, "read", "reading",
                                             "look-ups wait"};
    engine->writer = (struct store_thread){.store = store, .job = &writing, .context = engine};
    engine->reader = (struct store_thread){.store = reader, .job = &reading, .context = engine};
    store_thread_start(&engine->writer, engine->loop);
    store_thread_start(&engine->reader, engine->loop);
}

static bool out_of_time(void *context) {
    struct thinking *thinking = context;
    return uv_hrtime() >= thinking->deadline_ns || atomic_load(&thinking->engine->stopping);
}

static void choose_move(uv_work_t *work) {
    struct thinking *thinking = work->data;
    const struct thought *thought = &thinking->thought;
    thinking->deadline_ns = uv_hrtime() + thought->budget_ms * 1000000ULL;
    bot_task_choose(&thought->task, thought->budget_ms, out_of_time, thinking, thinking->move);
}

static void play_chosen_move(uv_work_t *work, int status) {
    (void)status; /* Thinking is never cancelled. */
    struct thinking *thinking = work->data;
    core_thought(engine_core(thinking->engine), &thinking->thought, thinking->move);
    free(thinking);
}

static void think(void *context, const struct thought *thought) {
    struct thinking *thinking = allocate(sizeof *thinking);
    *thinking = (struct thinking){.work.data = thinking, .engine = context, .thought = *thought};
    uv_queue_work(thinking->engine->loop, &thinking->work, choose_move, play_chosen_move);
}

/* Only bots use libuv's pool. It has four threads unless this is set before its first use. */
static void size_thread_pool(uint32_t threads) {
    char count[16];
    snprintf(count, sizeof count, "%u", threads);
    setenv("UV_THREADPOOL_SIZE", count, 1);
}

static void make_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

/* These two only wake the loop, which then makes a pass. */
static void on_idle(uv_idle_t *idle) {
    (void)idle;
}

static void on_alarm(uv_timer_t *alarm) {
    (void)alarm;
}

static void return_freed_memory(struct engine *engine) {
    const struct core_stats *stats = core_stats(engine->core);
    size_t population = stats->rooms + stats->sessions;
    if (population > engine->peak_population) engine->peak_population = population;
    if (engine->peak_population < MIN_POPULATION_TO_TRIM ||
        population > engine->peak_population / 2 || !core_settled(engine->core))
        return;
    engine->peak_population = population;
    core_shrink(engine->core);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void close_handles(struct engine *engine) {
    store_thread_stop(&engine->writer);
    store_thread_stop(&engine->reader);
    uv_close((uv_handle_t *)&engine->pass, NULL);
    uv_close((uv_handle_t *)&engine->keep_awake, NULL);
    uv_close((uv_handle_t *)&engine->alarm, NULL);
}

/* An alarm that rings late counts too: the process was stopped, or had no processor. */
static void time_pass(struct engine *engine) {
    meter_note_moves(&engine->meter, core_stats(engine->core)->moves, engine->woke_ns);
    bool late = engine->alarm_ns && engine->alarm_ns < engine->woke_ns;
    histogram_add(&engine->meter.lag_ns, uv_hrtime() - (late ? engine->alarm_ns : engine->woke_ns),
                  1);
    engine->woke_ns = engine->alarm_ns = 0;
}

static void make_pass(uv_prepare_t *pass) {
    struct engine *engine = pass->data;
    bool busy = false;
    for (struct engine_hook *hook = engine->hooks; hook; hook = hook->next)
        busy |= hook->before_flush && hook->before_flush(hook->context);
    uint64_t wake_ms = core_flush(engine_core(engine));
    for (struct engine_hook *hook = engine->hooks; hook; hook = hook->next)
        busy |= hook->after_flush && hook->after_flush(hook->context);
    return_freed_memory(engine);
    time_pass(engine);

    if (engine->stopping && core_settled(engine->core)) {
        close_handles(engine);
    } else if (busy || wake_ms <= engine->told_ms) {
        uv_idle_start(&engine->keep_awake, on_idle);
    } else {
        uv_idle_stop(&engine->keep_awake);
        uv_timer_start(&engine->alarm, on_alarm, wake_ms - engine->told_ms, 0);
        if (wake_ms != CORE_NEVER) engine->alarm_ns = (wake_ms + 1) * 1000000;
    }
}

struct engine *engine_start(uv_loop_t *loop, const struct core_settings *settings,
                            struct rulebook *rulebook, struct store *store, struct store *reader,
                            uint32_t boot) {
    struct engine *engine = allocate(sizeof *engine);
#ifdef __GLIBC__
    /* malloc_trim cannot shrink the heap that the store's thread would get to itself. */
    mallopt(M_ARENA_MAX, 1);
#endif
    size_thread_pool(settings->bots_thinking);
    engine->loop = loop;
    uv_update_time(loop);
    meter_start(&engine->meter);
    struct core_host host = {engine, commit, look_up, think, make_random, rulebook};
    engine->readers_rulebook = rulebook_new((struct rules_host){0});
    engine->core = core_create(settings, host, boot, uv_now(loop), time(NULL));
    start_store_threads(engine, store, reader);
    uv_idle_init(loop, &engine->keep_awake);
    uv_timer_init(loop, &engine->alarm);
    uv_prepare_init(loop, &engine->pass);
    engine->pass.data = engine;
    uv_prepare_start(&engine->pass, make_pass);
    return engine;
}

void engine_add_hook(struct engine *engine, struct engine_hook *hook) {
    LL_APPEND(engine->hooks, hook);
}

uint64_t engine_slice_end_ns(const struct engine *engine) {
    enum { MIN_SLICE_NS = 50000 };
    uint64_t now_ns = uv_hrtime(), share_ns = (now_ns - engine->woke_ns) / 4;
    return now_ns + (share_ns > MIN_SLICE_NS ? share_ns : MIN_SLICE_NS);
}

void engine_stop(struct engine *engine) {
    engine->stopping = true;
    core_stop(engine_core(engine));
}

bool engine_is_stopping(const struct engine *engine) {
    return engine->stopping;
}

void engine_report_trouble(struct engine *engine, const char *trouble) {
    engine->trouble = trouble;
}

const char *engine_trouble(const struct engine *engine) {
    return engine->trouble;
}

void engine_report_worse_off(struct engine *engine, bool worse_off) {
    engine->worse_off = worse_off;
}

bool engine_is_worse_off(const struct engine *engine) {
    return engine->worse_off;
}

void engine_free(struct engine *engine) {
    core_destroy(engine->core);
    rulebook_free(engine->readers_rulebook);
    free(engine);
}
