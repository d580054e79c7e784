#include "context.h"

#include <assert.h>
#include <stdio.h>

enum { MAX_THOUGHT_MS = 500, THOUGHTS_PER_CLOCK = 20 };

struct person house_bot(enum ai_level level) {
    struct person bot = {.account = -1 - (int64_t)level, .bot = true};
    snprintf(bot.name, sizeof bot.name, "bot-%s", ai_level_name(level));
    return bot;
}

bool house_bot_has_name(const char *skeleton) {
    for (enum ai_level level = 0; level < AI_LEVEL_COUNT; level++) {
        char taken[TEXT_NAME_SIZE];
        struct person bot = house_bot(level);
        text_name_skeleton(bot.name, taken);
        if (strcmp(taken, skeleton) == 0) return true;
    }
    return false;
}

bool house_bot_is_to_move(const struct room *room) {
    const struct seat *seat = room_turn(room);
    return seat && seat->person.account < 0 && seat_is_present(room, seat);
}

static void think(struct core *core, struct room *room) {
    const struct seat *seat = room_turn(room);
    assert(seat);
    struct thought thought = {
        .game_id = room->game_id,
        .game = room->terms.game,
        .state = room->state,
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
    for (struct room *room; (room = core->lists[ROOMS_AWAITING_BOT]) &&
                            core->stats.bots_thinking < core->settings->bots_thinking;) {
        room_set_listed(core, room, ROOMS_AWAITING_BOT, false);
        think(core, room);
    }
}

void core_thought(struct core *core, const struct thought *thought, game_move move) {
    arena_reset(&core->scratch);
    core->stats.bots_thinking--;
    struct room *room = rooms_find(core, thought->room);
    if (!room || room->status != ROOM_READY || core->stopping) return;
    room->thinking = false;
    clocks_expire(core, room);
    struct game_error error;
    if (room->game_id == thought->game_id && room->state.ply == thought->state.ply &&
        house_bot_is_to_move(room))
        match_move(core, room, move, &error);
    room_settle(core, room);
}
