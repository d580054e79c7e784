#include "clocks.h"

/* How long after start-up a shared game keeps the turn for someone who has yet to reconnect. */
enum { RESTART_GRACE_MS = 5000 };

bool room_is_timed_play(const struct room *room) {
    return terms_are_timed(&room->terms) && room->phase == MEADOW__PHASE__PHASE_PLAYING;
}

static bool turn_is_timed(const struct room *room) {
    return room_is_timed_play(room) && !room->clocks_wait && room_turn(room);
}

bool clock_is_running(const struct room *room) {
    return room->terms.base_ms && room_ply(room) > 0 && turn_is_timed(room);
}

/* A bot's turn starts when it may think, so it is not charged for the queue. */
static uint64_t charged_from_ms(const struct core *core, const struct room *room) {
    bool queued = !room->thinking && room_awaits_house_bot(room);
    return (queued ? core->play_ms : room->turn_started_ms) + core->settings->lag_allowance_ms;
}

static uint64_t turn_used_ms(const struct core *core, const struct room *room) {
    return core->play_ms - earlier(core->play_ms, charged_from_ms(core, room));
}

static uint32_t left_after_turn_ms(const struct core *core, const struct room *room, int player) {
    return room->clocks_ms[player] -
           (uint32_t)earlier(turn_used_ms(core, room), room->clocks_ms[player]);
}

static bool awaits_first_move(const struct room *room) {
    return turn_is_timed(room) && !position_has_moved(&room->position, room_turn(room)->player);
}

uint32_t clock_move_left_ms(const struct core *core, const struct room *room) {
    uint64_t limit_ms = awaits_first_move(room) ? core->settings->first_move_ms : CORE_NEVER;
    if (room->terms.move_ms && turn_is_timed(room))
        limit_ms = earlier(limit_ms, room->terms.move_ms);
    if (limit_ms == CORE_NEVER) return 0;
    return (uint32_t)(limit_ms - earlier(limit_ms - 1, turn_used_ms(core, room)));
}

uint32_t clock_left_ms(const struct core *core, const struct room *room, int player) {
    bool running = clock_is_running(room) && room->seats[room->turn].player == player;
    return running ? left_after_turn_ms(core, room, player) : room->clocks_ms[player];
}

void clock_stop(struct core *core, struct room *room, bool moved) {
    /* A move is already on the board by now, and the first one is free. */
    if (room->terms.base_ms && room_is_timed_play(room) && room_ply(room) > (moved ? 1 : 0)) {
        int player = room->turn;
        if (!room->clocks_wait) room->clocks_ms[player] = left_after_turn_ms(core, room, player);
        if (moved) room->clocks_ms[player] += room->terms.increment_ms;
    }
    room->turn_started_ms = core->play_ms;
}

bool room_is_ticking(const struct room *room) {
    return room->phase == MEADOW__PHASE__PHASE_PLAYING && position_is_ticking(&room->position);
}

bool room_is_awake(const struct room *room) {
    return room_is_timed_play(room) || room_is_ticking(room);
}

static size_t count_present(const struct room *room) {
    size_t present = 0;
    for (size_t i = 0; i < room->seat_count; i++) present += seat_is_present(room, &room->seats[i]);
    return present;
}

void clocks_note_presence(struct core *core, struct room *room, const struct seat *seat) {
    if (room->terms.rules.open_seats) {
        if (seat == room_turn(room)) room->clocks_wait = false;
        /* Idling counts only while another waits. */
        if (room_turn(room) && count_present(room) <= 2) room->turn_started_ms = core->play_ms;
    } else if (room->clocks_wait && count_present(room) == room->seat_count) {
        room->clocks_wait = false;
        room->turn_started_ms = core->play_ms;
    }
}

void clocks_hold(struct core *core, struct room *room) {
    if (!room_is_timed_play(room) || room->clocks_wait) return;
    room->clocks_wait = true;
    room->held_since_ms = core->play_ms;
}

void clocks_note_takeover(struct core *core, struct room *room, const struct seat *seat) {
    const struct session *old = seat->member->session;
    if (old->kind != SESSION_REMOTE || seat != room_turn(room)) return;
    room->turn_started_ms =
        earlier(core->play_ms, room->turn_started_ms + core->neighbours->overdue_ms(old));
}

static uint64_t pass_due_ms(const struct core *core, const struct room *room) {
    const struct seat *holder = room_turn(room);
    if (!holder) return CORE_NEVER;
    bool present = seat_is_present(room, holder);
    if (count_present(room) == (size_t)present) return CORE_NEVER;
    if (present) return room->turn_started_ms + core->settings->garden_idle_ms;
    return room->clocks_wait ? core->started_ms + RESTART_GRACE_MS : 0;
}

uint64_t clocks_flag_due_ms(const struct core *core, const struct room *room) {
    uint64_t limit_ms = clock_is_running(room) ? room->clocks_ms[room->turn] : CORE_NEVER;
    if (room->terms.move_ms && turn_is_timed(room))
        limit_ms = earlier(limit_ms, room->terms.move_ms);
    return limit_ms == CORE_NEVER ? CORE_NEVER : charged_from_ms(core, room) + limit_ms;
}

uint64_t clocks_abort_due_ms(const struct core *core, const struct room *room) {
    if (!awaits_first_move(room)) return CORE_NEVER;
    return charged_from_ms(core, room) + core->settings->first_move_ms;
}

uint64_t clocks_forfeit_due_ms(const struct core *core, const struct room *room, size_t seat) {
    if (seat_is_present(room, &room->seats[seat])) return CORE_NEVER;
    return later(room->seats[seat].away_since_ms, core->excused_ms) + core->settings->away_ms;
}

uint64_t clocks_due_ms(const struct core *core, const struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room_is_ticking(room)) return room->turn_started_ms + rules_tick_ms(rules);
    if (rules->open_seats) return pass_due_ms(core, room);
    if (!room_is_timed_play(room)) return CORE_NEVER;
    uint64_t forfeit_ms =
        earlier(clocks_forfeit_due_ms(core, room, 0), clocks_forfeit_due_ms(core, room, 1));
    if (room->clocks_wait)
        forfeit_ms = earlier(forfeit_ms, later(room->held_since_ms, core->excused_ms) +
                                             core->settings->away_ms);
    return earlier(earlier(clocks_flag_due_ms(core, room), clocks_abort_due_ms(core, room)),
                   forfeit_ms);
}
