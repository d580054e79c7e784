/* The core's life, its time, and the turn of its commits. */
#include "core.h"

#include "admin.h"
#include "bans.h"
#include "checkpoints.h"
#include "delivery.h"
#include "events.h"
#include "house_bots.h"
#include "incidents.h"
#include "leaving.h"
#include "loading.h"
#include "look_ups.h"
#include "resuming.h"
#include "room_storage.h"
#include "rounds.h"
#include "searches.h"
#include "shares.h"
#include "subscriptions.h"
#include "tournament_storage.h"
#include "tournaments.h"
#include "turns.h"
#include "upkeep.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* While a room has a deadline the core is woken this often, so a longer gap is a stall. */
    PULSE_MS = 100,
    STALL_MS = 300,
    /* A commit that takes longer stops the clocks. */
    SLOW_COMMIT_MS = 100,
    PAUSE_NOTICE_MS = 2000,
};

struct core *core_create(const struct core_settings *settings, struct core_host host, uint32_t boot,
                         uint64_t now_ms, int64_t unix_s) {
    struct {
        struct core core;
        struct commits commits;
        struct sessions sessions;
        struct look_ups look_ups;
        struct accounts accounts;
        struct rooms rooms;
        struct lobby lobby;
        struct tournaments tournaments;
        struct applied_commands applied_commands;
    } *all = allocate(sizeof *all);
    all->core = (struct core){.settings = settings,
                              .host = host,
                              .next_id = id_first(boot),
                              .real_ms = now_ms,
                              .play_ms = now_ms,
                              .started_ms = now_ms,
                              .unix_s = unix_s,
                              .commits = &all->commits,
                              .sessions = &all->sessions,
                              .look_ups = &all->look_ups,
                              .accounts = &all->accounts,
                              .rooms = &all->rooms,
                              .lobby = &all->lobby,
                              .tournaments = &all->tournaments,
                              .applied_commands = &all->applied_commands};
    all->commits.gathering = &all->commits.stages[0];
    all->lobby.sweep_due_ms = CORE_NEVER;
    bans_load(&all->core);
    tournaments_wake(&all->core);
    rooms_wake(&all->core);
    return &all->core;
}

void core_shrink(struct core *core) {
    for (size_t i = 0; i < COUNT_OF(core->commits->stages); i++) {
        batch_free(&core->commits->stages[i].batch);
        buffer_free(&core->commits->stages[i].outbox);
    }
    fanout_free(&core->fanout);
    arena_free(&core->scratch);
    buffer_free(&core->sessions->newly_closed);
    shares_trim(core, false);
    batch_free(&core->look_ups->batch);
    buffer_free(&core->rooms->news);
}

void core_destroy(struct core *core) {
    core->stopping = true;
    subscriptions_free_ended(core);
    while (core->sessions->all) core_disconnect(core, core->sessions->all);
    while (core->tournaments->by_key) tournaments_drop(core, core->tournaments->by_key);
    while (core->rooms->by_key) room_drop(core, core->rooms->by_key);
    events_pass_on_news(core);
    if (core->commits->committing) deliver(core, &core->commits->committing->outbox);
    deliver(core, &core->commits->gathering->outbox);
    turns_free(core);
    core_shrink(core);
    shares_trim(core, true);
    fair_queue_free(&core->rooms->bots);
    buffer_free(&core->accounts->listed);
    buffer_free(&core->rooms->deadlines);
    buffer_free(&core->tournaments->tellings);
    buffer_free(&core->accounts->address_bans);
    free(core);
}

void core_set_time(struct core *core, uint64_t now_ms, int64_t unix_s) {
    core->unix_s = unix_s;
    if (now_ms <= core->real_ms) return;
    uint64_t until_ms = now_ms;
    if (core->rooms->deadlines.size && now_ms - core->real_ms > STALL_MS)
        until_ms = core->real_ms + PULSE_MS;
    if (core->commits->committing)
        until_ms = earlier(until_ms, core->commits->started_ms + SLOW_COMMIT_MS);
    if (until_ms > core->real_ms) core->play_ms += until_ms - core->real_ms;
    core->real_ms = now_ms;
}

static void announce_pause(struct core *core, bool paused) {
    static const char why[] = "Play is paused until the server can save again. Clocks are stopped.";
    core->commits->paused = paused;
    session_tell_pause(core, NULL, paused ? why : NULL);
}

static void run_timers(struct core *core) {
    rooms_do_upkeep(core);
    events_pass_on_news(core);
    if (core->lobby->sweep_due_ms <= core->real_ms) searches_sweep(core);
    events_pass_on_news(core);
    turns_take(core);
    if (!core->commits->committing && core->real_ms >= core->commits->next_ms)
        rounds_take_turn(core);
    tournaments_do_upkeep(core);
    house_bots_start_thinking(core);
}

static void commit_or_deliver(struct core *core) {
    checkpoints_gather(core);
    struct stage *stage = core->commits->gathering;
    if (!batch_is_empty(&stage->batch)) {
        commit_start(core);
    } else if (commit_backlog_bytes(core)) {
        deliver(core, &stage->outbox);
        batch_reset(&stage->batch); /* A request may keep text there, and then be refused. */
    }
}

static uint64_t next_wake_ms(const struct core *core) {
    if (!core->commits->committing && core->commits->next_ms > core->real_ms)
        return earlier(core->commits->next_ms, turns_due_ms(core));
    if (core->stopping) return CORE_NEVER;
    uint64_t wake_ms = earlier(core->rooms->sweep_due_ms, core->lobby->sweep_due_ms);
    wake_ms = earlier(wake_ms, earlier(turns_due_ms(core), tournaments_due_ms(core)));
    if (!core->commits->committing)
        wake_ms = earlier(wake_ms, checkpoints_due_ms(core));
    else if (!core->commits->paused)
        wake_ms = earlier(wake_ms, core->commits->started_ms + PAUSE_NOTICE_MS);
    const struct deadline *first = deadline_first(&core->rooms->deadlines);
    if (!first) return wake_ms;
    bool frozen =
        core->commits->committing && core->real_ms >= core->commits->started_ms + SLOW_COMMIT_MS;
    uint64_t wait_ms = first->due_ms > core->play_ms ? first->due_ms - core->play_ms : 0;
    return earlier(wake_ms, core->real_ms + (frozen ? PULSE_MS : earlier(wait_ms, PULSE_MS)));
}

uint64_t core_flush(struct core *core) {
    subscriptions_free_ended(core);
    if (!core->stopping) run_timers(core);
    if (!core->commits->committing) {
        if (core->real_ms >= core->commits->next_ms) commit_or_deliver(core);
    } else if (!core->commits->paused &&
               core->real_ms >= core->commits->started_ms + PAUSE_NOTICE_MS)
        announce_pause(core, true);
    return fanout_serve_spectators(&core->fanout) || core->ended_subscriptions ? core->real_ms
                                                                               : next_wake_ms(core);
}

static void drop_refused_rooms(struct core *core, struct stage *stage) {
    delivery_void_refused(core, &stage->outbox);
    delivery_void_refused(core, &core->commits->gathering->outbox);
    batch_drop_refused(&stage->batch, &commit_batch(core)->journal);
    for (struct room *room = core->rooms->by_key, *next; room; room = next) {
        next = room->hh.next;
        if (room->status == ROOM_READY && batch_refuses(&stage->batch, room->id))
            room_drop(core, room);
    }
    if (tournaments_drop_refused(core)) tournaments_wake(core);
    events_pass_on_news(core);
}

/* Their accounts and keys may be among what was lost, so all must sign in again. */
static void send_everyone_away(struct core *core) {
    for (struct session *session = core->sessions->all; session; session = session->next)
        session_dismiss(
            core, session, "room_moved",
            "The database has lost its latest changes. Reconnect to carry on from there.", true);
}

void core_committed(struct core *core) {
    struct stage *stage = core->commits->committing;
    assert(stage);
    if (core->commits->paused) announce_pause(core, false);
    if (stage->batch.follows_rewind) send_everyone_away(core);
    if (stage->batch.refused.size || stage->batch.refuses_all) drop_refused_rooms(core, stage);
    for (struct follow_up *next = stage->follow_ups; next; next = next->next) {
        arena_reset(&core->scratch);
        if (next->done) next->done(core, next->op, next->subject);
        events_pass_on_news(core);
        if (next->waiter)
            events_resume((struct call){.core = core, .session = next->waiter, .op = next->op},
                          next->waiter->resume);
    }
    deliver(core, &stage->outbox);
    commit_end(core);
}

void core_thought(struct core *core, const struct thought *thought, const char *move) {
    house_bot_play(core, thought, move);
    events_pass_on_news(core);
}

void core_admin(struct core *core, const Meadow__AdminCommand *asked, struct admin_caller caller) {
    admin_run(core, asked, caller);
}

size_t core_backlog_bytes(const struct core *core) {
    return commit_backlog_bytes(core);
}

bool core_backlogged(const struct core *core) {
    return core->commits->committing &&
           core_backlog_bytes(core) >= core->settings->commit_backlog_bytes;
}

bool core_paused(const struct core *core) {
    return core->commits->paused;
}

void core_stop(struct core *core) {
    core->stopping = true;
    for (struct session *session = core->sessions->all; session; session = session->next)
        session_dismiss(core, session, "shutdown", "The server is stopping. Your games are saved.",
                        true);
    incidents_save_all(core);
    events_pass_on_news(core);
}

bool core_settled(const struct core *core) {
    return !core->commits->committing && core_backlog_bytes(core) == 0 &&
           !core->rooms->queues[ROOMS_UNSAVED] && !look_ups_are_reading(core);
}

bool core_can_load_room(struct rulebook *rulebook, const struct room_row *row,
                        struct arena *scratch) {
    struct room room = {0};
    bool sound = room_decode(&room, row, rulebook, scratch);
    room_empty(&room);
    return sound;
}

bool core_can_load_tournament(const struct op_tournament *stored) {
    struct tournament *tournament = tournament_decode(stored);
    if (!tournament) return false;
    tournament_free(tournament);
    return true;
}

void core_count_refusal(struct core *core, const char *code) {
    count_refusal(core, code);
}

const struct core_stats *core_stats(struct core *core) {
    core->stats.spectators_skipped = core->fanout.skipped;
    return &core->stats;
}
