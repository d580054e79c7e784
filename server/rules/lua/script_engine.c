#include "script_engine.h"

#include "library.h"
#include "lost_changes.h"
#include "sandbox.h"
#include "script_limits.h"

#include <lauxlib.h>
#include <uthash.h>

/* Beyond this the oldest is dropped, and made again when it is next needed. */
enum { MAX_IMAGES_BYTES = 64 * 1024 * 1024 };

/* An interpreter that has just run a file. */
struct image {
    uint8_t hash[SCRIPT_HASH_BYTES];
    struct buffer heap;
    UT_hash_handle hh;
};

struct script_engine {
    struct sandbox *sandbox;
    struct image *images; /* Oldest first. */
    size_t images_bytes;
    bool (*give_up)(void *context);
    void *give_up_context;
    void (*report_change)(void *context, const char *variable);
    void *report_context;
};

/* Its address is the registry's key for what the file returned. */
static const char returned_key;

struct script_engine *script_engine_new(void) {
    struct script_engine *engine = allocate(sizeof *engine);
    engine->sandbox = sandbox_new();
    return engine;
}

static void drop_oldest_image(struct script_engine *engine) {
    struct image *image = engine->images;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor. */
    HASH_DEL(engine->images, image);
    engine->images_bytes -= image->heap.size;
    buffer_free(&image->heap);
    free(image);
}

void script_engine_free(struct script_engine *engine) {
    while (engine->images) drop_oldest_image(engine);
    sandbox_free(engine->sandbox);
    free(engine);
}

void script_engine_watch(struct script_engine *engine, bool (*give_up)(void *context),
                         void *context) {
    engine->give_up = give_up;
    engine->give_up_context = context;
}

void script_engine_audit(struct script_engine *engine,
                         void (*report)(void *context, const char *variable), void *context) {
    engine->report_change = report;
    engine->report_context = context;
}

uint64_t script_engine_work(const struct script_engine *engine) {
    return sandbox_work(engine->sandbox);
}

struct loading {
    const char *text;
    size_t max_bytes;
};

/* Lua shows a character outside ASCII as the number of its first byte, as in '<\226>'. */
static void fail_for_syntax(lua_State *lua) {
    if (strstr(lua_tostring(lua, -1), "near '<\\")) {
        lua_pushliteral(lua, "; is there a curly quote, a no-break space or an accent?");
        lua_concat(lua, 2);
    }
    lua_error(lua);
}

static void run_file(lua_State *lua, void *context) {
    const struct loading *loading = context;
    library_open(lua);
    if (luaL_loadbufferx(lua, loading->text, strlen(loading->text), "=" SANDBOX_CHUNK, "t"))
        fail_for_syntax(lua);
    lua_call(lua, 0, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &returned_key);
    if (sandbox_memory_used(lua) > loading->max_bytes)
        sandbox_fail(lua, "takes more than %zu MiB of memory to load", loading->max_bytes >> 20);
}

/* `run` has the limits to keep to. */
static const struct image *image_of(struct script_engine *engine,
                                    const struct script_source *source, struct sandbox_run run,
                                    struct text_problem *problem) {
    struct image *image;
    HASH_FIND(hh, engine->images, source->hash, SCRIPT_HASH_BYTES, image);
    if (image) return image;

    struct buffer heap = {0};
    struct loading loading = {source->text, (run.generous ? 2U : 1U) * SCRIPT_MAX_LOADED_BYTES};
    run.task = run_file;
    run.context = &loading;
    run.saved = &heap;
    if (!sandbox_run(engine->sandbox, &run, problem)) return NULL;

    while (engine->images && engine->images_bytes + heap.size > MAX_IMAGES_BYTES)
        drop_oldest_image(engine);
    image = allocate(sizeof *image);
    memcpy(image->hash, source->hash, SCRIPT_HASH_BYTES);
    image->heap = heap;
    engine->images_bytes += heap.size;
    HASH_ADD(hh, engine->images, hash, SCRIPT_HASH_BYTES, image);
    return image;
}

struct errand {
    const struct script_engine *engine;
    script_task *task;
    void *context;
};

static void run_errand(lua_State *lua, void *context) {
    const struct errand *errand = context;
    const struct script_engine *engine = errand->engine;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &returned_key);
    if (engine->report_change) lost_changes_begin(lua);
    errand->task(lua, errand->context);
    if (engine->report_change)
        lost_changes_report(lua, engine->report_change, engine->report_context);
}

bool script_engine_run(struct script_engine *engine, const struct script_source *source,
                       bool replaying, script_task *task, void *context,
                       struct text_problem *problem) {
    struct errand errand = {engine, task, context};
    struct sandbox_run run = {.task = run_errand,
                              .context = &errand,
                              .generous = replaying,
                              .give_up = replaying ? NULL : engine->give_up,
                              .give_up_context = engine->give_up_context};
    const struct image *image = image_of(engine, source, run, problem);
    if (!image) return false;
    run.image = &image->heap;
    return sandbox_run(engine->sandbox, &run, problem);
}
