#include "house_bots.h"

#include "clocks.h"
#include "match.h"
#include "timeouts.h"

#include <assert.h>

enum { MAX_THOUGHT_MS = 500, THOUGHTS_PER_CLOCK = 20, MAX_FAILURES = 8 };

static uint32_t budget_ms(const struct core *core, const struct room *room,
                          const struct seat *seat) {
    uint64_t budget_ms = MAX_THOUGHT_MS;
    if (seat_forfeit_reason(room, seat)) return MAX_THOUGHT_MS;
    if (room->terms.base_ms)
        budget_ms =
            earlier(budget_ms, clock_left_ms(core, room, seat->player) / THOUGHTS_PER_CLOCK);
    if (room->terms.move_ms) budget_ms = earlier(budget_ms, room->terms.move_ms / 2);
    return (uint32_t)budget_ms;
}

static void think(struct core *core, struct room *room) {
    struct seat *seat = room_awaits_house_bot(room);
    assert(seat);
    uint64_t seed;
    core->host.random(core->host.context, &seed, sizeof seed);
    enum ai_level level =
        seat->person.account < 0 ? house_bot_level(seat->person.account) : AI_EASY;
    struct thought thought = {
        .game_id = room->game_id,
        .ply = room_ply(room),
        .task = bot_task_make(&room->position, seat->player != GAME_NO_PLAYER ? seat->player : 0,
                              level, seed),
        .budget_ms = budget_ms(core, room, seat),
        .turn = room->bot_turn,
    };
    memcpy(thought.room, room->name, sizeof thought.room);
    room->thinking = true;
    room->thinker = (uint8_t)(seat - room->seats);
    seat->acting_since_ms = core->play_ms;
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

/* NULL if the game has gone on without it. */
static struct seat *find_thinker(const struct room *room, const struct thought *thought) {
    if (room->game_id != thought->game_id || !room_awaits_house_bot(room)) return NULL;
    struct seat *seat =
        room->terms.rules.open_seats ? room_turn(room) : &room->seats[thought->task.player];
    return seat_is_acting(room, seat) && seat_is_played_by_bot(room, seat) &&
                   !position_is_stale(&room->position, seat->player, thought->ply)
               ? seat
               : NULL;
}

/* It thinks again if the move is refused, but not for ever. */
static void play(struct core *core, struct room *room, struct seat *seat, const char *text,
                 bool others_moved) {
    game_move move;
    bool is_open =
        position_read_move(&room->position, seat->player, text, strlen(text), &move, NULL);
    if (is_open && match_move(core, room, seat, move, NULL))
        room->bot_failures = 0;
    else if ((is_open || !others_moved) && ++room->bot_failures >= MAX_FAILURES)
        match_end(core, room, "abandoned");
}

void house_bot_play(struct core *core, const struct thought *thought, const char *move) {
    arena_reset(&core->scratch);
    core->stats.bots_thinking--;
    bot_task_free(&thought->task);
    fair_turn_end(&(struct fair_turn *){thought->turn});
    struct room *room = rooms_find(core, thought->room);
    if (!room || room->status != ROOM_READY || core->stopping) return;
    timeouts_apply(core, room);
    struct seat *seat = find_thinker(room, thought);
    if (seat) play(core, room, seat, move, room_ply(room) != thought->ply);
    room->thinking = false;
    room_settle(core, room);
}
