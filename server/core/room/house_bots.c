#include "house_bots.h"

#include "clocks.h"
#include "match.h"
#include "timeouts.h"

#include <assert.h>

enum { MAX_THOUGHT_MS = 500, THOUGHTS_PER_CLOCK = 20 };

static void think(struct core *core, struct room *room) {
    const struct seat *seat = room_turn(room);
    assert(seat);
    struct thought thought = {
        .game_id = room->game_id,
        .position = position_snapshot(&room->position),
        .player = seat->player != GAME_NO_PLAYER ? seat->player : 0,
        .level = (enum ai_level)(-1 - seat->person.account),
        .budget_ms = MAX_THOUGHT_MS,
    };
    memcpy(thought.room, room->name, sizeof thought.room);
    if (room->terms.base_ms)
        thought.budget_ms = (uint32_t)earlier(
            MAX_THOUGHT_MS, clock_left_ms(core, room, thought.player) / THOUGHTS_PER_CLOCK);
    core->host.random(core->host.context, &thought.seed, sizeof thought.seed);
    room->thinking = true;
    core->stats.bots_thinking++;
    core->host.think(core->host.context, &thought);
}

void house_bots_start_thinking(struct core *core) {
    for (struct room *room; (room = core->rooms->queues[ROOMS_AWAITING_BOT]) &&
                            core->stats.bots_thinking < core->settings->bots_thinking;) {
        room_set_queued(core, room, ROOMS_AWAITING_BOT, false);
        think(core, room);
    }
}

void house_bot_play(struct core *core, const struct thought *thought, game_move move) {
    arena_reset(&core->scratch);
    core->stats.bots_thinking--;
    struct room *room = rooms_find(core, thought->room);
    if (!room || room->status != ROOM_READY || core->stopping) return;
    room->thinking = false;
    timeouts_apply(core, room);
    struct game_error error;
    if (room->game_id == thought->game_id && room_ply(room) == position_ply(&thought->position) &&
        room_awaits_house_bot(room))
        match_move(core, room, move, &error);
    room_settle(core, room);
}
