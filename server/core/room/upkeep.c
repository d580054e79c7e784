#include "upkeep.h"

#include "audience.h"
#include "checkpoints.h"
#include "leaving.h"
#include "loading.h"
#include "timeouts.h"

enum { MAX_SWEEP_MS = 600000 };

static void delete_expired(struct core *core, struct op *op, void *unused) {
    (void)unused;
    for (size_t i = 0; i < op->listing.count; i++) {
        const struct room_row *row = &op->listing.rows[i];
        struct room *room = rooms_find(core, row->key);
        /* Moves after the checkpoint may have put the expiry off. The next checkpoint will say. */
        if (!room && row->tail.size)
            rooms_fetch(core, row->key);
        else if (!room)
            commit_ask(core, OP_DELETE_ROOM, NULL, NULL)->op->room = (struct op_room){
                .row = {.id = row->id, .epoch = row->epoch}, .only_if_expired = true};
        else if (room->status == ROOM_READY)
            room_set_queued(core, room, ROOMS_UNSAVED, true); /* In use: this renews it. */
    }
    if (op->listing.count == BATCH_MAX_EXPIRED)
        core->rooms->sweep_due_ms = earlier(core->rooms->sweep_due_ms, core->real_ms + 1000);
}

/* Operations run in order, so a later load sees this checkpoint even if it is not yet committed. */
static void evict(struct core *core, struct room *room) {
    if (room->seeking) {
        room_close(core, room, NULL, NULL);
        return;
    }
    checkpoint_release(core, room);
    rooms_forget(core, room);
}

bool rooms_make_space(struct core *core) {
    struct room *idle = core->rooms->queues[ROOMS_IDLE];
    if (core->stats.rooms >= core->settings->rooms_in_memory && idle) evict(core, idle);
    return core->stats.rooms < core->settings->rooms_in_memory;
}

static void run_deadlines(struct core *core) {
    for (struct deadline *first;
         (first = deadline_first(&core->rooms->deadlines)) && first->due_ms <= core->play_ms;) {
        struct room *room = (void *)((char *)first - offsetof(struct room, deadline));
        if (room->status == ROOM_LOADING) { /* Some of its party have not come. */
            rooms_load(core, room);
            continue;
        }
        arena_reset(&core->scratch);
        audience_tell_count(core, room);
        timeouts_apply(core, room);
        if (room_eviction_due_ms(core, room) <= core->play_ms) evict(core, room);
        room_settle(core, room);
    }
}

void rooms_do_upkeep(struct core *core) {
    run_deadlines(core);
    if (core->rooms->sweep_due_ms > core->real_ms) return;
    core->rooms->sweep_due_ms =
        core->real_ms + earlier(MAX_SWEEP_MS, core->settings->unplayed_expiry_s * 1000ULL);
    commit_ask(core, OP_EXPIRED_ROOMS, delete_expired, NULL);
}
