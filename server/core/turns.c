#include "turns.h"

#include "core.h"
#include "events.h"
#include "listings.h"
#include "look_ups.h"
#include "replay.h"

static struct op_listing *listing_in(struct batch *batch) {
    struct op *op = batch->first;
    return op && (op->kind == OP_PUBLIC_ROOMS || op->kind == OP_SEATED_ROOMS) ? &op->listing : NULL;
}

void core_decode_answer(struct batch *batch, struct rulebook *rulebook) {
    const struct op *op = batch->first;
    if (listing_in(batch)) listing_decode(listing_in(batch), rulebook, &batch->arena);
    struct op_replay *replay = op->kind == OP_GET_GAME ? op->lookup.replay : NULL;
    if (replay && op->outcome == OUTCOME_OK && replay->player <= op->lookup.record->n_players)
        replay->frames = replay_frames(rulebook, op->lookup.record, replay->source,
                                       (int)replay->player - 1, replay->first_ply, &batch->arena);
}

static void end_look_up(struct look_ups *look_ups) {
    if (listing_in(&look_ups->batch)) listing_free(listing_in(&look_ups->batch));
    batch_reset(&look_ups->batch);
    if (look_ups->asker) fair_turn_end(&look_ups->asker->turn);
    look_ups->asker = NULL;
}

static void resume(struct core *core, struct session *session, struct op *op) {
    events_resume((struct call){.core = core, .session = session, .op = op}, session->resume);
}

void core_looked_up(struct core *core) {
    struct look_ups *look_ups = core->look_ups;
    if (look_ups->asker) resume(core, look_ups->asker, look_ups->batch.first);
    end_look_up(look_ups);
}

static void start_look_up(struct core *core) {
    struct look_ups *look_ups = core->look_ups;
    while (!look_ups_are_reading(core) && (look_ups->asker = fair_queue_start(&look_ups->queue))) {
        resume(core, look_ups->asker, NULL);
        if (look_ups_are_reading(core))
            core->host.look_up(core->host.context, &look_ups->batch);
        else
            end_look_up(look_ups);
    }
}

void turns_take(struct core *core) {
    struct buffer *paced = &core->sessions->paced;
    for (struct deadline *first;
         (first = deadline_first(paced)) && first->due_ms <= core->real_ms;) {
        deadline_set(paced, first, CORE_NEVER);
        resume(core, (void *)((char *)first - offsetof(struct session, paced)), NULL);
    }
    start_look_up(core);
}

uint64_t turns_due_ms(const struct core *core) {
    if (core->look_ups->queue.ready_count && !look_ups_are_reading(core)) return core->real_ms;
    const struct deadline *first = deadline_first(&core->sessions->paced);
    return first ? first->due_ms : CORE_NEVER;
}

void turns_free(struct core *core) {
    end_look_up(core->look_ups);
    buffer_free(&core->sessions->paced);
}
