/* Runs Lua within limits, and leaves no trace of one run for the next.
 *
 * An interpreter keeps all that it knows in memory from its allocator. Here that is one heap at a
 * fixed address, so a copy of the heap, an image, is a whole interpreter. Each run starts by
 * copying an image back. That undoes whatever the last run did to globals, upvalues and libraries,
 * and lets a failure jump straight out, past any pcall. Garbage is never collected: it goes with
 * the rest.
 *
 * Since any call into Lua may jump out, a task must not be the only owner of other memory. */
#ifndef MEADOW_SANDBOX_H
#define MEADOW_SANDBOX_H

#include "buffer.h"
#include "text_file.h"

#include <lua.h>

/* What Lua calls the author's file in its messages. */
#define SANDBOX_CHUNK "rules"

struct sandbox;

struct sandbox *sandbox_new(void);
void sandbox_free(struct sandbox *sandbox);

struct sandbox_run {
    const struct buffer *image; /* Saved from this sandbox, or NULL for an empty interpreter. */
    struct buffer *saved;       /* Optional. Empty, and takes the image that success leaves. */
    void (*task)(lua_State *lua, void *context);
    void *context;
    bool generous;                  /* Doubles the limits. */
    bool (*give_up)(void *context); /* Optional. Asked now and then; true fails the run. */
    void *give_up_context;
};

bool sandbox_run(struct sandbox *sandbox, const struct sandbox_run *run,
                 struct text_problem *problem);
/* The steps of all runs so far, with an allowance for starting each. */
uint64_t sandbox_work(const struct sandbox *sandbox);

/* For tasks, and the C functions that Lua calls. */

/* Names the author's function that is about to run, or NULL, and the line to blame for a failure
 * while no Lua code is running. */
void sandbox_blame(lua_State *lua, const char *function, size_t line);
/* Ends the run. */
_Noreturn void sandbox_fail(lua_State *lua, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Counts work that C does, where Lua counts no instructions. */
void sandbox_charge(lua_State *lua, uint64_t steps);
/* Like realloc, for memory that lasts until the run ends. So does every Lua string. */
void *sandbox_grow(lua_State *lua, void *block, size_t old_size, size_t size);
size_t sandbox_memory_used(lua_State *lua);

#endif
