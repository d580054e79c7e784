#include "sandbox.h"

#include "script_limits.h"
#include "text.h"

#include <lauxlib.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <sys/mman.h>

enum {
    /* Room for a generous run, and for the allocation that takes it over its limit. Pages that are
     * never touched cost nothing. */
    HEAP_BYTES = 4 * SCRIPT_MAX_MEMORY_BYTES,
    KEPT_HEAP_BYTES = SCRIPT_MAX_LOADED_BYTES,
    STEPS_PER_HOOK = 100,
    STEPS_PER_RUN = 200,
    MAX_GAPS = 64,
};

struct gap {
    uint8_t *start;
    size_t size;
};

struct sandbox {
    uint8_t *heap;
    size_t used;
    lua_State *lua; /* The first thing in the heap, so the same for every image. */
    uint64_t work;

    /* Of the run in hand. */
    const struct sandbox_run *run;
    uint64_t steps, max_steps;
    size_t max_bytes;
    const char *function;
    size_t line;
    struct text_problem *problem;
    jmp_buf escape;
    /* Freed blocks. Only a run that makes an image fills them again, since every later run copies
     * the image. */
    struct gap gaps[MAX_GAPS];
    size_t gap_count;
};

static struct sandbox *sandbox_of(lua_State *lua) {
    return *(struct sandbox **)lua_getextraspace(lua);
}

/* ---------------------------------------------------------------- Failing */

static size_t running_line(const struct sandbox *sandbox) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(sandbox->lua, level, &frame); level++)
        if (lua_getinfo(sandbox->lua, "l", &frame) && frame.currentline > 0)
            return (size_t)frame.currentline;
    return sandbox->line;
}

static _Noreturn void escape(struct sandbox *sandbox, size_t line, const char *cause) {
    char text[2 * TEXT_CAUSE_SIZE];
    if (sandbox->function)
        snprintf(text, sizeof text, "in %s: %s", sandbox->function, cause);
    else
        snprintf(text, sizeof text, "%s", cause);
    sandbox->problem->line = line;
    text_clean(sandbox->problem->cause, TEXT_CAUSE_SIZE, text, strlen(text));
    longjmp(sandbox->escape, 1);
}

void sandbox_fail(lua_State *lua, const char *format, ...) {
    char cause[TEXT_CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    escape(sandbox_of(lua), running_line(sandbox_of(lua)), cause);
}

void sandbox_blame(lua_State *lua, const char *function, size_t line) {
    sandbox_of(lua)->function = function;
    sandbox_of(lua)->line = line;
}

/* Takes the error that no pcall caught. Lua has usually put the line in front of it. */
static int fail_with_error(lua_State *lua) {
    static const char prefix[] = SANDBOX_CHUNK ":";
    if (!lua_isstring(lua, -1))
        sandbox_fail(lua, "raised an error that is a %s value", luaL_typename(lua, -1));
    const char *message = lua_tostring(lua, -1);
    if (strncmp(message, prefix, strlen(prefix)) == 0) {
        char *end;
        size_t line = strtoul(message + strlen(prefix), &end, 10);
        if (line && strncmp(end, ": ", 2) == 0) escape(sandbox_of(lua), line, end + 2);
    }
    sandbox_fail(lua, "%s", message);
}

/* ---------------------------------------------------------------- Limits */

static _Noreturn void fail_for_memory(struct sandbox *sandbox) {
    sandbox_fail(sandbox->lua, "used more than %zu MiB of memory", sandbox->max_bytes >> 20);
}

void sandbox_charge(lua_State *lua, uint64_t steps) {
    struct sandbox *sandbox = sandbox_of(lua);
    if (steps > sandbox->max_steps - sandbox->steps)
        sandbox_fail(lua, "took more than %d million steps; is there an endless loop?",
                     (int)(sandbox->max_steps / 1000000));
    sandbox->steps += steps;
}

static void check_limits(lua_State *lua, lua_Debug *frame) {
    (void)frame;
    struct sandbox *sandbox = sandbox_of(lua);
    const struct sandbox_run *run = sandbox->run;
    if (sandbox->used > sandbox->max_bytes) fail_for_memory(sandbox);
    sandbox_charge(lua, STEPS_PER_HOOK);
    if (run->give_up && run->give_up(run->give_up_context)) sandbox_fail(lua, "took too long");
}

static size_t aligned(size_t size) {
    return (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

static void note_gap(struct sandbox *sandbox, void *block, size_t size) {
    if (size && sandbox->run->saved && sandbox->gap_count < MAX_GAPS)
        sandbox->gaps[sandbox->gap_count++] = (struct gap){block, size};
}

static void *fill_gap(struct sandbox *sandbox, size_t size) {
    for (struct gap *gap = sandbox->gaps; gap < sandbox->gaps + sandbox->gap_count; gap++) {
        if (gap->size < size) continue;
        gap->size -= size;
        void *block = gap->start + gap->size;
        if (!gap->size) *gap = sandbox->gaps[--sandbox->gap_count];
        return block;
    }
    return NULL;
}

static void *extend_heap(struct sandbox *sandbox, size_t start, size_t size) {
    if (size > HEAP_BYTES - start) fail_for_memory(sandbox);
    sandbox->used = start + aligned(size);
    /* Lua may be moving its stack just now, so the line is best found at the next instruction. */
    if (sandbox->used > sandbox->max_bytes)
        lua_sethook(sandbox->lua, check_limits, LUA_MASKCOUNT, 1);
    return sandbox->heap + start;
}

static void *resize_block(void *context, void *block, size_t old_size, size_t size) {
    struct sandbox *sandbox = context;
    size_t held = block ? aligned(old_size) : 0;
    if (size <= held) {
        if (block) note_gap(sandbox, (uint8_t *)block + aligned(size), held - aligned(size));
        return size ? block : NULL;
    }
    if (block && (uint8_t *)block + held == sandbox->heap + sandbox->used)
        return extend_heap(sandbox, sandbox->used - held, size);
    void *moved = size < HEAP_BYTES ? fill_gap(sandbox, aligned(size)) : NULL;
    if (!moved) moved = extend_heap(sandbox, sandbox->used, size);
    if (block) memcpy(moved, block, old_size);
    note_gap(sandbox, block, held);
    return moved;
}

void *sandbox_grow(lua_State *lua, void *block, size_t old_size, size_t size) {
    return resize_block(sandbox_of(lua), block, old_size, size);
}

size_t sandbox_memory_used(lua_State *lua) {
    return sandbox_of(lua)->used;
}

/* ---------------------------------------------------------------- Runs */

struct sandbox *sandbox_new(void) {
    struct sandbox *sandbox = allocate(sizeof *sandbox);
    sandbox->heap = mmap(NULL, HEAP_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (sandbox->heap == MAP_FAILED) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return sandbox;
}

void sandbox_free(struct sandbox *sandbox) {
    munmap(sandbox->heap, HEAP_BYTES);
    free(sandbox);
}

static void restore(struct sandbox *sandbox, const struct buffer *image) {
    if (image) {
        memcpy(sandbox->heap, image->data, image->size);
        sandbox->used = image->size;
        return;
    }
    sandbox->used = 0;
    sandbox->lua = lua_newstate(resize_block, sandbox);
    *(struct sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_gc(sandbox->lua, LUA_GCSTOP);
}

static int run_task(lua_State *lua) {
    struct sandbox *sandbox = sandbox_of(lua);
    sandbox->run->task(lua, sandbox->run->context);
    if (sandbox->used > sandbox->max_bytes) fail_for_memory(sandbox);
    return 0;
}

static bool run_protected(struct sandbox *sandbox) {
    if (setjmp(sandbox->escape)) return false;
    lua_State *lua = sandbox->lua;
    lua_sethook(lua, check_limits, LUA_MASKCOUNT, STEPS_PER_HOOK);
    lua_pushcfunction(lua, fail_with_error);
    lua_pushcfunction(lua, run_task);
    if (lua_pcall(lua, 0, 0, 1) != LUA_OK) fail_with_error(lua);
    lua_settop(lua, 0);
    return true;
}

bool sandbox_run(struct sandbox *sandbox, const struct sandbox_run *run,
                 struct text_problem *problem) {
    size_t scale = run->generous ? 2 : 1;
    sandbox->run = run;
    sandbox->problem = problem;
    sandbox->function = NULL;
    sandbox->line = 0;
    sandbox->steps = 0;
    sandbox->gap_count = 0;
    sandbox->max_steps = scale * SCRIPT_MAX_STEPS;
    sandbox->max_bytes = scale * SCRIPT_MAX_MEMORY_BYTES;

    restore(sandbox, run->image);
    bool succeeded = run_protected(sandbox);
    sandbox->work += sandbox->steps + STEPS_PER_RUN;

    if (succeeded && run->saved) buffer_append(run->saved, sandbox->heap, sandbox->used);
    if (sandbox->used > KEPT_HEAP_BYTES)
        madvise(sandbox->heap + KEPT_HEAP_BYTES, HEAP_BYTES - KEPT_HEAP_BYTES, MADV_DONTNEED);
    return succeeded;
}

uint64_t sandbox_work(const struct sandbox *sandbox) {
    return sandbox->work;
}
