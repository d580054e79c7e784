#include "invariants.h"

#include "clocks.h"
#include "rooms.h"

static void check_nothing_else_waits(const struct rig *rig, const struct person *player) {
    for (const struct room *room = rig->core->rooms->by_key; room; room = room->hh.next) {
        const struct seat *seat =
            room->status == ROOM_READY ? room_seat_of(room, player->account) : NULL;
        if (!seat || !seat->member || !terms_are_timed(&room->terms)) continue;
        REQUIRE(room->phase != MEADOW__PHASE__PHASE_WAITING && !seat->wants_again,
                "%s can start a clock on %s, who is busy", room->name, player->name);
    }
}

static bool is_barred(const struct ledger *ledger, const struct room *room, int64_t account) {
    for (size_t i = 0; i < room->player_count; i++) {
        int64_t other = room->players[i].account;
        if (ledger->accounts[account].long_blocked & account_bit(other) ||
            ledger->accounts[other].long_blocked & account_bit(account))
            return true;
    }
    return false;
}

static void check_start(const struct ledger *ledger, const struct rig *rig, const struct room *room,
                        bool single) {
    bool has_bot = false, has_unbarred = false;
    for (size_t i = 0; i < room->player_count; i++) has_bot |= room->players[i].account <= 0;
    /* Those who were already waiting may have blocked each other since, but not the last to come.
     */
    for (size_t i = 0; !has_bot && i < room->player_count; i++)
        has_unbarred |= !is_barred(ledger, room, room->players[i].account);
    REQUIRE(has_bot || has_unbarred, "a game began in %s between two of whom one blocks the other",
            room->name);
    for (size_t i = 0; single && room_is_timed_play(room) && i < room->seat_count; i++) {
        if (seat_is_played_by_bot(room, &room->seats[i]) || (has_bot && room->player_count == 2))
            continue;
        REQUIRE(room->seats[i].member, "a clock started in %s on someone absent", room->name);
        check_nothing_else_waits(rig, &room->players[i]);
    }
}

static void check_wait_is_bounded(const struct core *core, const struct room *room) {
    const struct core_settings *settings = core->settings;
    for (int player = 0; room_is_timed_play(room) && player < room->player_count; player++) {
        if (!seat_is_asked(room, &room->seats[player])) continue;
        uint64_t wait_ms =
            room->terms.move_ms ? room->terms.move_ms : room->contestants[player].clock_ms;
        if (!position_has_moved(&room->position, player)) wait_ms = settings->first_move_ms;
        if (room->clocks_wait) wait_ms = settings->away_ms;
        REQUIRE(room->deadline.slot &&
                    room->deadline.due_ms <= core->play_ms + settings->lag_allowance_ms + wait_ms,
                "the timed game in %s can wait too long for a move", room->name);
    }
}

void check_games(struct ledger *ledger, const struct rig *rig, bool single) {
    for (const struct room *room = rig->core->rooms->by_key; room; room = room->hh.next) {
        if (room->status != ROOM_READY || !room_is_contest_in_play(room)) continue;
        check_wait_is_bounded(rig->core, room);
        struct ledger_room *known = ledger_room(ledger, room->name);
        if (!known || known->started == room->game_id) continue;
        known->started = room->game_id;
        if (!room_fixture(room)) check_start(ledger, rig, room, single && !room->clocks_wait);
    }
}

void check_result(const Meadow__GameRecord *record) {
    uint32_t movers = 0;
    for (size_t i = 0; i < record->history->n_movers; i++)
        movers |= 1U << record->history->movers[i];
    bool everyone_moved = movers >> 1 == (1U << record->n_players) - 1;
    bool fled_deal =
        record->script && record->script->hidden && strcmp(record->result->reason, "resigned") == 0;
    REQUIRE(everyone_moved || fled_deal || !record->rated, "%s was rated before all had moved",
            record->room);
    if (strcmp(record->result->reason, "aborted") == 0)
        REQUIRE(!everyone_moved && !record->result->winner, "%s was aborted too late",
                record->room);
    else if (!movers)
        REQUIRE(record->script || strcmp(record->result->reason, "abandoned") != 0,
                "%s ended with no move, and was not aborted", record->room);
}

void check_chat(struct ledger *ledger, const struct rig *rig, int64_t account) {
    uint64_t limit = rig->settings.core.chats_per_minute;
    REQUIRE(!account || ++ledger->accounts[account].lines_said <=
                            limit + limit * (rig->now_ms - rig->core->started_ms) / 60000,
            "%s has said more than the limit", ledger->accounts[account].name);
}

void check_ban(const struct rig *rig, const Meadow__AdminCommand *ban) {
    if (ban->until_unix <= rig_unix_s(rig)) return;
    for (const struct room *room = rig->core->rooms->by_key; room; room = room->hh.next)
        REQUIRE(room->status != ROOM_READY || !room_is_contest_in_play(room) ||
                    !room_seat_of(room, ban->account),
                "%s waits for %s, who is banned", room->name, ban->name);
}
