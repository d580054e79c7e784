#include "rig.h"

#include "random.h"
#include "session.h"
#include "sim_client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    START_MS = 1000000,
    START_UNIX_S = 1800000000,
    MAX_PASSES_TO_SETTLE = 10000,
    MAX_TABLES = 32
};

void (*rig_on_failure)(void) = abort;

void rig_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("broken invariant: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    rig_on_failure();
    abort();
}

static void commit(void *context, struct batch *batch) {
    struct rig *rig = context;
    REQUIRE(!rig->batch, "two commits ran at once");
    rig->batch = batch;
    rig->written = false;
}

static void look_up(void *context, struct batch *batch) {
    struct rig *rig = context;
    REQUIRE(!rig->look_up, "two look-ups ran at once");
    rig->look_up = batch;
    rig->read = false;
}

static void think(void *context, const struct thought *thought) {
    struct rig *rig = context;
    REQUIRE(rig->thought_count < rig->settings.core.bots_thinking &&
                rig->thought_count < RIG_MAX_THOUGHTS,
            "too many bots think at once");
    rig->thoughts[rig->thought_count++] = *thought;
}

static void make_random(void *context, void *bytes, size_t size) {
    struct rig *rig = context;
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)random_next(&rig->chance);
}

int64_t rig_unix_s(const struct rig *rig) {
    return START_UNIX_S + (int64_t)(rig->now_ms / 1000);
}

void rig_start(struct rig *rig) {
    uint32_t boot = 0;
    REQUIRE(store_begin_run(rig->store, &boot) == STORE_OK, "%s", store_problem(rig->store));
    struct core_host host = {.context = rig,
                             .commit = commit,
                             .look_up = look_up,
                             .think = think,
                             .random = make_random,
                             .rulebook = rig->rulebook};
    rig->core = core_create(&rig->settings.core, host, boot, rig->now_ms, rig_unix_s(rig));
    rig->wake_ms = rig->now_ms;
}

/* Making the tables and preparing the statements would be most of a short run, so the last rig's
 * store is emptied and used again. */
static struct store *spare_store;

static void empty_store(struct sql *sql) {
    static char deletions[MAX_TABLES][64]; /* A statement's text must stay where it is. */
    static size_t count;
    if (!count) {
        sql_run(sql, "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'server'");
        for (; sql_row(sql); count++) {
            REQUIRE(count < MAX_TABLES, "the rig must allow for more tables");
            struct bytes name = sql_get_blob(sql, 0);
            snprintf(deletions[count], sizeof *deletions, "DELETE FROM %.*s", (int)name.size,
                     name.data);
        }
    }
    sql->driver->begin(sql);
    for (size_t i = 0; i < count; i++) sql_run(sql, deletions[i]);
    sql_run(sql, "UPDATE server SET boots = 0, orders = 0");
    sql->driver->end(sql);
    REQUIRE(sql->status == STORE_OK, "%s", sql->problem);
}

/* It has no files to compact after an erasure, and trying is slow. */
static struct store *open_store(void) {
    static struct sql_driver driver;
    char problem[STORE_PROBLEM_SIZE];
    struct store *store = store_open_sqlite(":memory:", problem);
    REQUIRE(store, "%s", problem);
    driver = *store_sql(store)->driver;
    driver.compact = NULL;
    store_sql(store)->driver = &driver;
    return store;
}

void rig_open(struct rig *rig, uint64_t seed) {
    *rig = (struct rig){.now_ms = START_MS, .chance = seed};
    settings_preset(&rig->settings);
    rig->rulebook = rulebook_new((struct rules_host){0});
    rig->readers_rulebook = rulebook_new((struct rules_host){0});
    rig->store = spare_store ? spare_store : open_store();
    spare_store = NULL;
    rig_start(rig);
}

void rig_crash(struct rig *rig) {
    core_destroy(rig->core);
    rig->core = NULL;
    rig->batch = rig->look_up = NULL;
    while (rig->thought_count) bot_task_free(&rig->thoughts[--rig->thought_count].task);
    for (size_t i = 0; i < rig->client_count; i++) client_drop(rig->clients[i]);
}

void rig_stop(struct rig *rig) {
    core_stop(rig->core);
    rig_settle(rig);
    REQUIRE(core_stats(rig->core)->sessions == 0, "a session outlived the server's goodbye");
    rig_crash(rig);
}

void rig_close(struct rig *rig) {
    if (rig->core) rig_crash(rig);
    for (size_t i = 0; i < rig->client_count; i++) client_free(rig->clients[i]);
    rulebook_free(rig->rulebook);
    rulebook_free(rig->readers_rulebook);
    if (spare_store) store_close(spare_store);
    empty_store(store_sql(rig->store));
    spare_store = rig->store;
}

void rig_flush(struct rig *rig) {
    rig->wake_ms = core_flush(rig->core);
}

void rig_write(struct rig *rig) {
    if (!rig->batch || rig->written) return;
    REQUIRE(store_commit(rig->store, rig->batch) == STORE_OK, "the store rejected a batch: %s",
            store_problem(rig->store));
    rig->written = true;
    if (rig->watcher.written) rig->watcher.written(rig->watcher.context, rig->batch);
}

void rig_report(struct rig *rig) {
    if (!rig->batch || !rig->written) return;
    rig->batch = NULL;
    core_committed(rig->core);
}

void rig_advance_look_up(struct rig *rig) {
    if (!rig->look_up) return;
    if (rig->read) {
        rig->look_up = NULL;
        core_looked_up(rig->core);
        return;
    }
    REQUIRE(store_look_up(rig->store, rig->look_up) == STORE_OK, "%s", store_problem(rig->store));
    core_decode_answer(rig->look_up, rig->readers_rulebook);
    rig->read = true;
}

void rig_fence(struct rig *rig, const char *key) {
    struct batch batch = {.unix_s = rig_unix_s(rig)};
    batch_add(&batch, OP_LOAD_ROOM)->room.row.key = key;
    REQUIRE(store_commit(rig->store, &batch) == STORE_OK, "%s", store_problem(rig->store));
    batch_free(&batch);
}

static bool is_out_of_time(void *unused) {
    (void)unused;
    return true;
}

/* The bots' strength is tested elsewhere, so any legal move will do. */
void rig_finish_thought(struct rig *rig, size_t index) {
    struct thought thought = rig->thoughts[index];
    rig->thoughts[index] = rig->thoughts[--rig->thought_count];
    const struct bot_task *task = &thought.task;
    char move[RULES_MOVE_SIZE];
    if (task->job) {
        bot_task_choose(task, 0, is_out_of_time, NULL, move);
    } else {
        game_move legal[GAME_MAX_LEGAL];
        size_t count = game_legal(task->table, &task->state, legal);
        REQUIRE(count, "a bot was asked to think with no legal move");
        game_format_move(task->table, legal[task->seed % count], move);
    }
    core_thought(rig->core, &thought, move);
}

void rig_jump(struct rig *rig, uint64_t ms) {
    rig->now_ms += ms;
    if (rig->core) core_set_time(rig->core, rig->now_ms, rig_unix_s(rig));
}

void rig_settle(struct rig *rig) {
    for (int pass = 0; pass < MAX_PASSES_TO_SETTLE; pass++) {
        rig_flush(rig);
        bool busy = rig->batch || rig->look_up || rig->wake_ms <= rig->now_ms;
        rig_advance_look_up(rig);
        rig_write(rig);
        rig_report(rig);
        for (size_t i = 0; i < rig->client_count; i++)
            while (client_deliver(rig->clients[i]) ||
                   (!rig->clients[i]->deaf && client_read(rig->clients[i])))
                busy = true;
        if (busy) continue;
        bool paced = deadline_first(&rig->core->sessions->paced) != NULL;
        if (!paced && core_settled(rig->core)) return;
        rig_jump(rig, paced ? rig->wake_ms - rig->now_ms : 1); /* A busy core spaces its commits. */
    }
    rig_fail("the core never came to rest");
}

void rig_wait(struct rig *rig, uint64_t ms) {
    uint64_t until_ms = rig->now_ms + ms;
    for (rig_settle(rig); rig->now_ms < until_ms; rig_settle(rig))
        rig_jump(rig, (rig->wake_ms < until_ms ? rig->wake_ms : until_ms) - rig->now_ms);
}
