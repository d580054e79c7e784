#include "bans.h"
#include "outbox.h"
#include "call.h"
#include "subscriptions.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* While a room has a deadline the core asks to be woken this often, so a longer gap is a stall.
     */
    PULSE_MS = 100,
    STALL_MS = 300,
    /* A commit that takes longer stops the clocks. */
    SLOW_COMMIT_MS = 100,
    PAUSE_NOTICE_MS = 2000,
    /* After a batch of this many moves, the next waits for the next millisecond. */
    BUSY_MOVES = 4,
    MAX_SWEEP_MS = 600000,
};

static uint64_t next_sweep_ms(const struct core *core) {
    return core->real_ms + earlier(MAX_SWEEP_MS, core->settings->unplayed_expiry_s * 1000ULL);
}

struct core *core_create(const struct core_settings *settings, struct core_host host, uint32_t boot,
                         uint64_t now_ms, int64_t unix_s) {
    struct core *core = allocate(sizeof *core);
    core->settings = settings;
    core->host = host;
    core->next_id = id_first(boot);
    core->real_ms = core->play_ms = core->started_play_ms = now_ms;
    core->started_real_ms = now_ms;
    core->unix_s = unix_s;
    core->gathering = &core->stages[0];
    core->sweep_due_ms = now_ms;
    core->pairing_due_ms = CORE_NEVER;
    moderation_load_bans(core);
    core_wake_rooms(core);
    return core;
}

void core_shrink(struct core *core) {
    for (size_t i = 0; i < COUNT_OF(core->stages); i++) {
        batch_free(&core->stages[i].batch);
        buffer_free(&core->stages[i].outbox);
    }
    fanout_free(&core->fanout);
    arena_free(&core->scratch);
}

void core_destroy(struct core *core) {
    core->stopping = true;
    subscriptions_free_ended(core);
    while (core->sessions) core_disconnect(core, core->sessions);
    while (core->rooms) rooms_drop(core, core->rooms);
    if (core->committing) outbox_release(core, &core->committing->outbox);
    outbox_release(core, &core->gathering->outbox);
    core_shrink(core);
    buffer_free(&core->deadlines);
    buffer_free(&core->address_bans);
    free(core);
}

void core_set_time(struct core *core, uint64_t now_ms, int64_t unix_s) {
    core->unix_s = unix_s;
    if (now_ms <= core->real_ms) return;
    uint64_t until_ms = now_ms;
    if (core->deadlines.size && now_ms - core->real_ms > STALL_MS)
        until_ms = core->real_ms + PULSE_MS;
    if (core->committing) until_ms = earlier(until_ms, core->commit_started_ms + SLOW_COMMIT_MS);
    if (until_ms > core->real_ms) core->play_ms += until_ms - core->real_ms;
    core->real_ms = now_ms;
}

void core_tell_pause(struct core *core, struct session *session, const char *why_paused) {
    Meadow__Notice notice = MEADOW__NOTICE__INIT;
    notice.code = why_paused ? "paused" : "resumed";
    notice.message = why_paused ? (char *)why_paused : "Play has resumed.";
    outbox_tell_now(core, session, &notice);
}

static void announce_pause(struct core *core, bool paused) {
    static const char why[] = "Play is paused until the server can save again. Clocks are stopped.";
    core->paused = paused;
    core_tell_pause(core, NULL, paused ? why : NULL);
}

static void run_timers(struct core *core) {
    rooms_run_deadlines(core);
    if (core->pairing_due_ms <= core->real_ms) pairing_sweep(core);
    if (core->sweep_due_ms <= core->real_ms) {
        core->sweep_due_ms = next_sweep_ms(core);
        rooms_expire_stored(core);
    }
    house_bots_start_thinking(core);
}

/* Group commit: whatever gathered during the last commit goes as the next, so a lone move waits for
 * one sync. On a fast disk a busy server would spend more on syncs than on moves, so it spaces
 * them. */
static void start_commit(struct core *core) {
    checkpoints_gather(core);
    struct stage *stage = core->gathering;
    if (batch_is_empty(&stage->batch)) {
        if (stage->outbox.size) outbox_release(core, &stage->outbox);
        return;
    }
    stage->batch.unix_s = core->unix_s;
    core->committing = stage;
    core->gathering = &core->stages[stage == &core->stages[0]];
    core->commit_started_ms = core->real_ms;
    bool busy = stage->batch.journal.size >= BUSY_MOVES * JOURNAL_ENTRY_BYTES;
    core->next_commit_ms = core->real_ms + busy;
    core->host.commit(core->host.context, &stage->batch);
}

static uint64_t next_wake_ms(const struct core *core) {
    if (!core->committing && core->next_commit_ms > core->real_ms) return core->next_commit_ms;
    if (core->stopping) return CORE_NEVER;
    uint64_t wake_ms = earlier(core->sweep_due_ms, core->pairing_due_ms);
    if (!core->committing)
        wake_ms = earlier(wake_ms, checkpoints_due_ms(core));
    else if (!core->paused)
        wake_ms = earlier(wake_ms, core->commit_started_ms + PAUSE_NOTICE_MS);
    const struct deadline *first = deadline_first(&core->deadlines);
    if (!first) return wake_ms;
    bool frozen = core->committing && core->real_ms >= core->commit_started_ms + SLOW_COMMIT_MS;
    uint64_t wait_ms = first->due_ms > core->play_ms ? first->due_ms - core->play_ms : 0;
    return earlier(wake_ms, core->real_ms + (frozen ? PULSE_MS : earlier(wait_ms, PULSE_MS)));
}

uint64_t core_flush(struct core *core) {
    subscriptions_free_ended(core);
    if (!core->stopping) run_timers(core);
    if (!core->committing) {
        if (core->real_ms >= core->next_commit_ms) start_commit(core);
    } else if (!core->paused && core->real_ms >= core->commit_started_ms + PAUSE_NOTICE_MS)
        announce_pause(core, true);
    return fanout_serve_spectators(&core->fanout) || core->ended_subscriptions ? core->real_ms
                                                                               : next_wake_ms(core);
}

static void drop_refused_rooms(struct core *core, struct stage *stage) {
    outbox_void_refused(&stage->outbox, &stage->batch);
    outbox_void_refused(&core->gathering->outbox, &stage->batch);
    batch_drop_refused(&stage->batch, &core->gathering->batch.journal);
    for (struct room *room = core->rooms, *next; room; room = next) {
        next = room->hh.next;
        if (room->status == ROOM_READY && batch_refuses(&stage->batch, room->id))
            rooms_drop(core, room);
    }
}

void core_committed(struct core *core) {
    struct stage *stage = core->committing;
    assert(stage);
    if (core->paused) announce_pause(core, false);
    if (stage->batch.refused.size || stage->batch.refuses_all) drop_refused_rooms(core, stage);
    for (struct op *op = stage->batch.first; op; op = op->next) {
        arena_reset(&core->scratch);
        if (op->done) op->done(core, op);
        if (op->answered) op->answered(op->context, op);
        if (op->resume) requests_resume(core, op);
    }
    outbox_release(core, &stage->outbox);
    batch_reset(&stage->batch);
    core->committing = NULL;
}

size_t core_backlog_bytes(const struct core *core) {
    const struct stage *stage = core->gathering;
    return stage->outbox.size + stage->batch.journal.size + stage->batch.arena.used;
}

bool core_backlogged(const struct core *core) {
    return core->committing && core_backlog_bytes(core) >= core->settings->commit_backlog_bytes;
}

bool core_paused(const struct core *core) {
    return core->paused;
}

void core_stop(struct core *core) {
    core->stopping = true;
    for (struct session *session = core->sessions; session; session = session->next)
        session_dismiss(core, session, "shutdown", "The server is stopping. Your games are saved.",
                        true);
}

bool core_settled(const struct core *core) {
    return !core->committing && core_backlog_bytes(core) == 0 && !core->lists[ROOMS_UNSAVED];
}

void core_count_refusal(struct core *core, const char *code) {
    for (size_t i = 0; i < CORE_MAX_REFUSAL_CODES; i++) {
        const char **known = &core->stats.refusals[i].code;
        if (*known && strcmp(*known, code) != 0) continue;
        *known = code;
        core->stats.refusals[i].count++;
        return;
    }
}

const struct core_stats *core_stats(struct core *core) {
    core->stats.spectators_skipped = core->fanout.skipped;
    return &core->stats;
}
