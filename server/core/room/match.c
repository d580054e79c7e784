#include "match.h"

#include "audience.h"
#include "checkpoints.h"
#include "clocks.h"
#include "dice.h"
#include "incidents.h"
#include "results.h"

static void add_player(struct room *room, struct seat *seat) {
    seat->player = (int8_t)room->player_count++;
    room->players[seat->player] = seat->person;
}

static void give_turn(struct room *room) {
    for (uint8_t i = room->seat_count; i-- > 0;)
        if (position_awaits(&room->position, i)) room->turn = i;
}

static void draw_seed(struct core *core, const struct room *room, uint8_t seed[RULES_SEED_BYTES]) {
    const char *key = core->settings->dice_key;
    if (key && *key)
        dice_seed_by_key(key, room->name, seed);
    else
        core->host.random(core->host.context, seed, RULES_SEED_BYTES);
}

static bool set_up(struct core *core, struct room *room, struct game_error *error) {
    struct rules rules = room->terms.rules;
    uint8_t seed[RULES_SEED_BYTES];
    bool is_latest = rulebook_is_latest(core->host.rulebook, &rules);
    if (rules.scripted) draw_seed(core, room, seed);
    if (!rulebook_renew(core->host.rulebook, &rules, error) ||
        !position_start(&room->position, &rules, seed, error))
        return false;
    room->terms.rules = rules;
    room->rules_changed |= !is_latest;
    return true;
}

void match_start_if_ready(struct core *core, struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room->phase != MEADOW__PHASE__PHASE_WAITING || room->seat_count < rules->min_players)
        return;
    /* If the newer rules cannot be used, those that the room was made with still can. */
    if (!rulebook_is_latest(core->host.rulebook, rules)) set_up(core, room, NULL);
    room->phase = MEADOW__PHASE__PHASE_PLAYING;
    room->started_s = core->unix_s;
    room->turn_started_ms = core->play_ms;
    room->seeking = false;
    if (room->extras) room->extras->challenged[0] = '\0';
    if (rules->open_seats) {
        if (!seat_is_present(room, &room->seats[room->turn])) match_pass_turn(core, room);
        return;
    }
    for (size_t i = 0; i < room->seat_count; i++) {
        /* Games in other rooms may have changed the rating since the seat was taken. */
        const struct account *account =
            room->terms.rated ? account_find(core, room->seats[i].person.name) : NULL;
        if (account) room->seats[i].rating = account_rating(account, rules);
        add_player(room, &room->seats[i]);
        room->seats[i].away_since_ms = core->play_ms;
        room->contestants[i] = (struct contestant){.clock_ms = room->terms.base_ms};
    }
    give_turn(room);
    if (room->status == ROOM_READY) match_report_start(core, room);
}

void match_report_start(struct core *core, struct room *room) {
    if (room_is_timed_play(room))
        room_report(core, (struct room_news){.kind = ROOM_TIMED_GAME_BEGAN, .room = room});
}

struct last_move {
    uint16_t ply, name;
};

/* As in StoredSeat. */
static struct last_move find_last_move(struct core *core, const struct room *room, int player) {
    struct last_move last = {.ply = player == GAME_NO_PLAYER ? 0 : room_ply(room)};
    while (last.ply && position_history(&room->position, last.ply - 1U).player != player)
        last.ply--;
    if (!last.ply) return last;
    const char *text = position_history_text(&room->position, last.ply - 1U, &core->scratch);
    position_name_move(&room->position, text, strlen(text), &last.name, NULL);
    return last;
}

static void reset_seat(struct seat *seat, struct last_move last) {
    seat->previous_ply = last.ply;
    seat->previous_move = last.name;
    seat->player = GAME_NO_PLAYER;
    seat->offers_draw = seat->wants_again = seat->busy = false;
    seat->rating_change = 0;
}

static void rotate_seats(struct room *room) {
    struct seat first = room->seats[0];
    memmove(room->seats, room->seats + 1, (room->seat_count - 1U) * sizeof first);
    room->seats[room->seat_count - 1] = first;
}

bool match_next(struct core *core, struct room *room, struct game_error *error) {
    if (room_fixture(room))
        return game_fail(error, "not_allowed", "A tournament's game has no rematch.");
    struct last_move last[RULES_MAX_PLAYERS] = {0};
    for (size_t i = 0; i < room->seat_count; i++)
        last[i] = find_last_move(core, room, room->seats[i].player);
    if (!set_up(core, room, error)) return false;
    bool rotates =
        !room->terms.rules.open_seats && room_is_full(room) && room->seats[0].player == 0;
    for (size_t i = 0; i < room->seat_count; i++) reset_seat(&room->seats[i], last[i]);
    if (rotates) rotate_seats(room);
    room->previous_game_id = room->game_id;
    room->game_id = core->next_id++;
    id_format(room->game_id, room->game_id_text);
    room->phase = MEADOW__PHASE__PHASE_WAITING;
    room->player_count = 0;
    room->reason = NULL;
    room->winner = GAME_NO_PLAYER;
    room->clocks_wait = false;
    room->bot_failures = 0;
    match_start_if_ready(core, room);
    return true;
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

static void end(struct core *core, struct room *room, const uint8_t *ranks, const char *reason) {
    clocks_charge(core, room, room_acting(room));
    room->active_s = core->unix_s;
    result_store(core, room, ranks, reason);
    room_publish(core, room);
}

void match_end(struct core *core, struct room *room, const char *reason) {
    end(core, room, NULL, reason);
}

static const uint8_t all_first[RULES_MAX_PLAYERS] = {1, 1, 1, 1, 1, 1, 1, 1};

void match_agree_draw(struct core *core, struct room *room) {
    end(core, room, all_first, "agreed");
}

void match_abort(struct core *core, struct room *room) {
    match_end(core, room, "aborted");
}

void match_abort_by(struct core *core, struct room *room, const struct seat *seat) {
    incident_note(core, room, seat, "aborted", NULL);
    match_abort(core, room);
}

static bool can_go_on(const struct room *room) {
    size_t left = 0, people = 0;
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        left += !seat_forfeit_reason(room, seat);
        people += !seat_is_played_by_bot(room, seat);
    }
    return left >= 2 && people;
}

void match_forfeit(struct core *core, struct room *room, struct seat *seat, const char *reason) {
    match_forfeit_with_detail(core, room, seat, reason, NULL);
}

void match_forfeit_with_detail(struct core *core, struct room *room, struct seat *seat,
                               const char *reason, const char *detail) {
    incident_note(core, room, seat, reason, detail);
    if (room->player_count <= 2) {
        uint8_t ranks[RULES_MAX_PLAYERS] = {1, 1};
        ranks[seat->player] = 2;
        end(core, room, ranks, reason);
        return;
    }
    clocks_charge(core, room, room_acting(room) & 1U << seat->player);
    room->contestants[seat->player].forfeit = reason;
    seat->offers_draw = false;
    if (!can_go_on(room)) {
        end(core, room, all_first, reason);
        return;
    }
    clocks_note_presence(core, room, seat);
    room_changed(core, room);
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

bool match_move(struct core *core, struct room *room, struct seat *seat, game_move move,
                struct game_error *error) {
    const struct rules *rules = &room->terms.rules;
    if (seat && seat->player == GAME_NO_PLAYER && !enlist(core, room, seat, move, error))
        return false;
    uint32_t were_acting = room_acting(room);
    if (!position_play(&room->position, seat ? seat->player : GAME_NO_PLAYER, move, error))
        return false;
    core->stats.moves++;
    room->active_s = core->unix_s;

    if (!rules->open_seats)
        give_turn(room);
    else if (seat)
        match_pass_turn(core, room);
    bool stopped_others = clocks_note_move(core, room, seat, were_acting);
    bool declined = decline_draws(room, seat);
    if (declined) incident_note(core, room, seat, "declined_draw", NULL);

    uint8_t ranks[RULES_MAX_PLAYERS];
    const char *reason = position_result(&room->position, ranks);
    if (reason)
        result_store(core, room, ranks, reason);
    else if (room_ply(room) == rules->max_plies)
        result_store(core, room, NULL, "abandoned");
    else if (declined || stopped_others || (seat && position_is_ticking(&room->position)))
        room_set_queued(core, room, ROOMS_UNSAVED, true);
    else
        checkpoint_journal_move(core, room);
    room_publish_move(core, room);
    /* A Moved tells of no tally, and neither of secret moves nor of the seats that bots give up. */
    if (declined ||
        (room->reason && (rules->tally_names || rules->hidden || room->player_count > 2)))
        room_publish(core, room);
    room_settle(core, room);
    return true;
}
