#include "clocks.h"

/* How long after start-up a shared game keeps the turn for someone who has yet to reconnect. */
enum { RESTART_GRACE_MS = 5000 };

bool room_is_timed_play(const struct room *room) {
    return terms_are_timed(&room->terms) && room->phase == MEADOW__PHASE__PHASE_PLAYING;
}

static bool seat_is_timed(const struct room *room, const struct seat *seat) {
    return room_is_timed_play(room) && !room->clocks_wait && seat_is_asked(room, seat);
}

/* The first move is free. */
bool clock_is_running(const struct room *room) {
    return room->terms.base_ms && room_ply(room) > 0 && room_is_timed_play(room) &&
           !room->clocks_wait && room_turn(room);
}

static uint64_t started_ms(const struct room *room, const struct seat *seat) {
    return later(room->turn_started_ms, seat->acting_since_ms);
}

/* A bot's turn starts when it may think, so it is not charged for the queue. */
static uint64_t charged_from_ms(const struct core *core, const struct room *room,
                                const struct seat *seat) {
    bool queued =
        seat->person.account < 0 && !(room->thinking && seat == &room->seats[room->thinker]);
    return (queued ? core->play_ms : started_ms(room, seat)) + core->settings->lag_allowance_ms;
}

static uint64_t turn_used_ms(const struct core *core, const struct room *room,
                             const struct seat *seat) {
    return core->play_ms - earlier(core->play_ms, charged_from_ms(core, room, seat));
}

static uint32_t left_after_turn_ms(const struct core *core, const struct room *room, int player) {
    uint32_t clock_ms = room->contestants[player].clock_ms;
    return clock_ms - (uint32_t)earlier(turn_used_ms(core, room, &room->seats[player]), clock_ms);
}

static bool owes_first_move(const struct room *room, const struct seat *seat) {
    return seat_is_timed(room, seat) && !position_has_moved(&room->position, seat->player);
}

static uint64_t move_limit_ms(const struct room *room, const struct seat *seat) {
    return room->terms.move_ms && seat_is_timed(room, seat) ? room->terms.move_ms : CORE_NEVER;
}

uint32_t clock_move_left_ms(const struct core *core, const struct room *room,
                            const struct seat *seat) {
    uint64_t limit_ms = move_limit_ms(room, seat);
    if (owes_first_move(room, seat)) limit_ms = earlier(limit_ms, core->settings->first_move_ms);
    if (limit_ms == CORE_NEVER) return 0;
    return (uint32_t)(limit_ms - earlier(limit_ms - 1, turn_used_ms(core, room, seat)));
}

static bool clock_runs_for(const struct room *room, int player) {
    return clock_is_running(room) && seat_is_asked(room, &room->seats[player]);
}

uint32_t clock_left_ms(const struct core *core, const struct room *room, int player) {
    return clock_runs_for(room, player) ? left_after_turn_ms(core, room, player)
                                        : room->contestants[player].clock_ms;
}

void clocks_charge(struct core *core, struct room *room, uint32_t seats) {
    if (!room->terms.base_ms || room->clocks_wait || !room_ply(room)) return;
    for (int player = 0; player < room->player_count; player++)
        if (seats >> player & 1 && !room->contestants[player].forfeit)
            room->contestants[player].clock_ms = left_after_turn_ms(core, room, player);
}

bool clocks_note_move(struct core *core, struct room *room, const struct seat *mover,
                      uint32_t were_acting) {
    uint32_t moved = mover ? 1U << (mover - room->seats) : 0, going_on = 0, stopped = 0;
    /* The free first move ends everyone's turn. */
    if (room_is_timed_play(room) && room_ply(room) > 1) {
        going_on = were_acting & room_acting(room) & ~moved;
        stopped = were_acting & ~going_on;
        clocks_charge(core, room, stopped);
        if (mover && !seat_forfeit_reason(room, mover))
            room->contestants[mover->player].clock_ms += room->terms.increment_ms;
    }
    room_record_clock(room, mover ? room->contestants[mover->player].clock_ms : 0);
    if (!going_on) room->turn_started_ms = core->play_ms;
    for (size_t i = 0; going_on && i < room->seat_count; i++)
        if (!(going_on >> i & 1)) room->seats[i].acting_since_ms = core->play_ms;
    return room->terms.base_ms && (stopped & ~moved);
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

void clocks_note_takeover(struct core *core, struct room *room, struct seat *seat) {
    const struct session *old = seat->member->session;
    if (old->kind != SESSION_REMOTE || !seat_is_acting(room, seat)) return;
    seat->acting_since_ms =
        earlier(core->play_ms, started_ms(room, seat) + core->neighbours->overdue_ms(old));
}

static uint64_t pass_due_ms(const struct core *core, const struct room *room) {
    const struct seat *holder = room_turn(room);
    if (!holder) return CORE_NEVER;
    bool present = seat_is_present(room, holder);
    if (count_present(room) == (size_t)present) return CORE_NEVER;
    if (present) return started_ms(room, holder) + core->settings->garden_idle_ms;
    return room->clocks_wait ? core->started_ms + RESTART_GRACE_MS : 0;
}

uint64_t clocks_flag_due_ms(const struct core *core, const struct room *room,
                            const struct seat *seat) {
    uint64_t limit_ms = move_limit_ms(room, seat);
    if (clock_runs_for(room, seat->player))
        limit_ms = earlier(limit_ms, room->contestants[seat->player].clock_ms);
    return limit_ms == CORE_NEVER ? CORE_NEVER : charged_from_ms(core, room, seat) + limit_ms;
}

uint64_t clocks_abort_due_ms(const struct core *core, const struct room *room,
                             const struct seat *seat) {
    if (!owes_first_move(room, seat)) return CORE_NEVER;
    return charged_from_ms(core, room, seat) + core->settings->first_move_ms;
}

uint64_t clocks_forfeit_due_ms(const struct core *core, const struct room *room,
                               const struct seat *seat) {
    if (seat_is_present(room, seat)) return CORE_NEVER;
    uint64_t patience_ms = core->settings->away_ms;
    if (room_fixture(room) && !position_has_moved(&room->position, seat->player))
        patience_ms = core->settings->first_move_ms;
    return later(seat->away_since_ms, core->excused_ms) + patience_ms;
}

uint64_t clocks_due_ms(const struct core *core, const struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room_is_ticking(room)) return room->turn_started_ms + rules_tick_ms(rules);
    if (rules->open_seats) return pass_due_ms(core, room);
    if (!room_is_timed_play(room)) return CORE_NEVER;
    uint64_t due_ms = CORE_NEVER;
    if (room->clocks_wait)
        due_ms = later(room->held_since_ms, core->excused_ms) + core->settings->away_ms;
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        due_ms = earlier(due_ms, clocks_forfeit_due_ms(core, room, seat));
        if (!seat_is_acting(room, seat)) continue;
        due_ms = earlier(due_ms, earlier(clocks_flag_due_ms(core, room, seat),
                                         clocks_abort_due_ms(core, room, seat)));
    }
    return due_ms;
}
