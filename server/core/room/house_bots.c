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
        .turn = room->bot_turn,
    };
    memcpy(thought.room, room->name, sizeof thought.room);
    if (room->terms.base_ms)
        thought.budget_ms = (uint32_t)earlier(
            MAX_THOUGHT_MS, clock_left_ms(core, room, thought.player) / THOUGHTS_PER_CLOCK);
    if (room->terms.move_ms)
        thought.budget_ms = (uint32_t)earlier(thought.budget_ms, room->terms.move_ms / 2);
    core->host.random(core->host.context, &thought.seed, sizeof thought.seed);
    room->thinking = true;
    room->turn_started_ms = core->play_ms;
    room->bot_turn = NULL;
    core->stats.bots_waiting--;
    core->stats.bots_thinking++;
    core->host.think(core->host.context, &thought);
}

void house_bots_start_thinking(struct core *core) {
    for (struct room *room; core->stats.bots_thinking < core->settings->bots_thinking &&
                            (room = fair_queue_start(&core->rooms->bots));)
        think(core, room);
}

void house_bot_play(struct core *core, const struct thought *thought, game_move move) {
    arena_reset(&core->scratch);
    core->stats.bots_thinking--;
    fair_turn_end(&(struct fair_turn *){thought->turn});
    struct room *room = rooms_find(core, thought->room);
    if (!room || room->status != ROOM_READY || core->stopping) return;
    timeouts_apply(core, room);
    struct game_error error;
    if (room->game_id == thought->game_id && room_ply(room) == position_ply(&thought->position) &&
        room_awaits_house_bot(room) && !match_move(core, room, move, &error))
        match_end(core, room, GAME_NO_PLAYER, "abandoned"); /* Or it would think for ever. */
    room->thinking = false;
    room_settle(core, room);
}
