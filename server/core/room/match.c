#include "match.h"

#include "audience.h"
#include "checkpoints.h"
#include "clocks.h"
#include "results.h"

#include <assert.h>

static void add_player(struct room *room, struct seat *seat) {
    seat->player = (int8_t)room->player_count++;
    room->players[seat->player] = seat->person;
}

/* In a contest, a seat's index is its player's. */
static void give_turn(struct room *room) {
    for (uint8_t i = 0; i < room->seat_count; i++)
        if (position_awaits(&room->position, i)) room->turn = i;
}

void match_start_if_ready(struct core *core, struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room->phase != MEADOW__PHASE__PHASE_WAITING || room->seat_count < rules->min_players)
        return;
    room->phase = MEADOW__PHASE__PHASE_PLAYING;
    room->turn_started_ms = core->play_ms;
    room->seeking = false;
    if (room->extras) room->extras->challenged[0] = '\0';
    if (rules->open_seats) {
        if (!seat_is_present(room, &room->seats[room->turn])) match_pass_turn(core, room);
        return;
    }
    assert(room->seat_count == COUNT_OF(room->clocks_ms));
    for (size_t i = 0; i < room->seat_count; i++) {
        /* Games in other rooms may have changed the rating since the seat was taken. */
        const struct account *account =
            room->terms.rated ? account_find(core, room->seats[i].person.name) : NULL;
        if (account) room->seats[i].rating = account_rating(account, rules);
        add_player(room, &room->seats[i]);
        room->seats[i].away_since_ms = core->play_ms;
        room->clocks_ms[i] = room->terms.base_ms;
    }
    give_turn(room);
    if (room->status == ROOM_READY) match_report_start(core, room);
}

void match_report_start(struct core *core, struct room *room) {
    if (room_is_timed_play(room))
        room_report(core, (struct room_news){.kind = ROOM_TIMED_GAME_BEGAN, .room = room});
}

static void reset_seat(const struct room *room, struct seat *seat) {
    seat->previous_ply = 0;
    for (uint16_t ply = room_ply(room); seat->player != GAME_NO_PLAYER && ply > 0; ply--) {
        struct ply played = position_history(&room->position, ply - 1U);
        if (played.player != seat->player) continue;
        seat->previous_ply = ply;
        seat->previous_move = played.move;
        break;
    }
    seat->player = GAME_NO_PLAYER;
    seat->offers_draw = seat->wants_again = seat->busy = false;
    seat->rating_change = 0;
}

void match_next(struct core *core, struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (!rules->open_seats && room->seat_count == 2 && room->seats[0].player == 0) {
        struct seat first = room->seats[0];
        room->seats[0] = room->seats[1];
        room->seats[1] = first;
    }
    for (size_t i = 0; i < room->seat_count; i++) reset_seat(room, &room->seats[i]);
    room->previous_game_id = room->game_id;
    room->game_id = core->next_id++;
    id_format(room->game_id, room->game_id_text);
    room->phase = MEADOW__PHASE__PHASE_WAITING;
    room->player_count = 0;
    room->reason = NULL;
    room->winner = GAME_NO_PLAYER;
    room->clocks_wait = false;
    position_start(&room->position, rules);
    match_start_if_ready(core, room);
}

void match_pass_turn(struct core *core, struct room *room) {
    room->clocks_wait = false;
    room->turn_started_ms = core->play_ms;
    for (size_t step = 1; step <= room->seat_count; step++) {
        size_t next = (room->turn + step) % room->seat_count;
        if (!seat_is_present(room, &room->seats[next])) continue;
        room->turn = (uint8_t)next;
        return;
    }
}

void match_end(struct core *core, struct room *room, int winner, const char *reason) {
    clock_stop(core, room, false);
    room->active_s = core->unix_s;
    result_store(core, room, winner, reason);
    room_publish(core, room);
}

void match_resign(struct core *core, struct room *room, const struct seat *seat) {
    match_end(core, room, 1 - seat->player, "resigned");
}

void match_abort(struct core *core, struct room *room) {
    match_end(core, room, GAME_NO_PLAYER, "aborted");
}

/* Someone who joins a shared game becomes a player with their first good move. */
static bool enlist(struct core *core, struct room *room, struct seat *seat, game_move move,
                   struct game_error *error) {
    const struct rules *rules = &room->terms.rules;
    if (room->player_count == rules->max_players)
        return game_fail(error, "room_full", "This game has all its players. Join the next.");
    if (!position_allows(&room->position, room->player_count, move, error)) return false;
    add_player(room, seat);
    room_changed(core, room);
    return true;
}

static bool decline_draws(struct room *room, const struct seat *mover) {
    bool declined = false;
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        if (seat == mover) continue;
        declined |= seat->offers_draw;
        seat->offers_draw = false;
    }
    return declined;
}

bool match_move(struct core *core, struct room *room, game_move move, struct game_error *error) {
    const struct rules *rules = &room->terms.rules;
    struct seat *seat = room_turn(room);
    if (seat && seat->player == GAME_NO_PLAYER && !enlist(core, room, seat, move, error))
        return false;
    int player = seat ? seat->player : GAME_NO_PLAYER;
    if (!position_play(&room->position, player, move, error)) return false;
    core->stats.moves++;
    room->active_s = core->unix_s;

    clock_stop(core, room, true);
    if (room->ply_clocks_ms && seat)
        room->ply_clocks_ms[room_ply(room) - 1] = room->clocks_ms[player];
    if (!rules->open_seats)
        give_turn(room);
    else if (seat)
        match_pass_turn(core, room);
    bool declined = decline_draws(room, seat);

    int winner;
    const char *reason = position_result(&room->position, &winner);
    if (!reason && room_ply(room) == rules->max_plies) {
        winner = GAME_NO_PLAYER;
        reason = "abandoned";
    }
    if (reason)
        result_store(core, room, winner, reason);
    else if (declined || (seat && position_is_ticking(&room->position)))
        room_set_queued(core, room, ROOMS_UNSAVED, true);
    else
        checkpoint_journal_move(core, room);
    room_publish_move(core, room);
    if (declined || (reason && rules->tally_names)) room_publish(core, room);
    room_settle(core, room);
    return true;
}
