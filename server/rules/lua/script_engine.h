/* Runs rules files. An engine belongs to one thread at a time, and holds one interpreter for each
 * file that it has lately run. It holds nothing of any game, so any engine can make any call.
 *
 * It does no I/O and reads no clock. The process must have called sodium_init, and must stay in the
 * "C" locale, on which Lua's comparison of strings depends. */
#ifndef MEADOW_SCRIPT_ENGINE_H
#define MEADOW_SCRIPT_ENGINE_H

#include "text_file.h"

enum { SCRIPT_HASH_BYTES = 32 };

struct script_engine;

struct script_engine *script_engine_new(void);
void script_engine_free(struct script_engine *engine);

/* Steps bound a call's time only roughly, since one step may compare two very long strings. If
 * `give_up` is set, it is asked every microsecond or so, and true fails the call in hand. It is not
 * asked in a replay. */
void script_engine_watch(struct script_engine *engine, bool (*give_up)(void *context),
                         void *context);

/* While `report` is set, it is given each variable outside the state that a call changes. That
 * makes calls much slower. */
void script_engine_audit(struct script_engine *engine,
                         void (*report)(void *context, const char *variable), void *context);

/* The steps of all calls so far: a measure of time that does not depend on the machine. */
uint64_t script_engine_work(const struct script_engine *engine);

/* For the rest of this folder. */

struct script_source {
    char *text;
    uint8_t hash[SCRIPT_HASH_BYTES]; /* SHA-256 */
};

struct lua_State;
/* Finds on its stack only what the file returned. */
typedef void script_task(struct lua_State *lua, void *context);

bool script_engine_run(struct script_engine *engine, const struct script_source *source,
                       bool replaying, script_task *task, void *context,
                       struct text_problem *problem);

#endif
