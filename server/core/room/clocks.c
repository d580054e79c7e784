#include "clocks.h"

/* How long after start-up a shared game keeps the turn for someone who has yet to reconnect. */
enum { RESTART_GRACE_MS = 5000 };

static bool is_timed_play(const struct room *room) {
    return room->terms.base_ms && room->phase == MEADOW__PHASE__PHASE_PLAYING;
}

bool clock_is_running(const struct room *room) {
    return is_timed_play(room) && room_ply(room) > 0 && !room->clocks_wait && room_turn(room);
}

static uint32_t left_after_turn_ms(const struct core *core, const struct room *room, int player) {
    uint64_t charged_from_ms = room->turn_started_ms + core->settings->lag_allowance_ms;
    uint64_t used_ms = core->play_ms > charged_from_ms ? core->play_ms - charged_from_ms : 0;
    return room->clocks_ms[player] - (uint32_t)earlier(used_ms, room->clocks_ms[player]);
}

uint32_t clock_left_ms(const struct core *core, const struct room *room, int player) {
    bool running = clock_is_running(room) && room->seats[room->turn].player == player;
    return running ? left_after_turn_ms(core, room, player) : room->clocks_ms[player];
}

void clock_stop(struct core *core, struct room *room, bool moved) {
    /* A move is already on the board by now, and the first one is free. */
    if (is_timed_play(room) && room_ply(room) > (moved ? 1 : 0)) {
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
    return is_timed_play(room) || room_is_ticking(room);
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
    if (!is_timed_play(room) || room->clocks_wait) return;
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
    if (!clock_is_running(room)) return CORE_NEVER;
    return room->turn_started_ms + core->settings->lag_allowance_ms + room->clocks_ms[room->turn];
}

uint64_t clocks_forfeit_due_ms(const struct core *core, const struct room *room, size_t seat) {
    if (seat_is_present(room, &room->seats[seat])) return CORE_NEVER;
    return later(room->seats[seat].away_since_ms, core->excused_ms) + core->settings->away_ms;
}

uint64_t clocks_due_ms(const struct core *core, const struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room_is_ticking(room)) return room->turn_started_ms + rules_tick_ms(rules);
    if (rules->open_seats) return pass_due_ms(core, room);
    if (!is_timed_play(room)) return CORE_NEVER;
    uint64_t forfeit_ms =
        earlier(clocks_forfeit_due_ms(core, room, 0), clocks_forfeit_due_ms(core, room, 1));
    if (room->clocks_wait)
        forfeit_ms = earlier(forfeit_ms, later(room->held_since_ms, core->excused_ms) +
                                             core->settings->away_ms);
    return earlier(clocks_flag_due_ms(core, room), forfeit_ms);
}
