#include "context.h"

#include <assert.h>

/* A game that ends before both have moved says nothing about their strength. */
enum { MIN_RATED_PLIES = 2 };

static void add_player(struct room *room, struct seat *seat) {
    seat->player = (int8_t)room->player_count++;
    room->players[seat->player] = seat->person;
}

void match_start_if_ready(struct core *core, struct room *room) {
    const struct game *game = room->terms.game;
    if (room->phase != MEADOW__PHASE__PHASE_WAITING || room->seat_count < game->min_players) return;
    room->phase = MEADOW__PHASE__PHASE_PLAYING;
    room->turn_started_ms = core->play_ms;
    room->seeking = false;
    if (room->extras) room->extras->challenged[0] = '\0';
    if (game->open_seats) {
        if (!seat_is_present(room, &room->seats[room->turn])) match_pass_turn(core, room);
        return;
    }
    assert(room->seat_count == COUNT_OF(room->clocks_ms));
    for (size_t i = 0; i < room->seat_count; i++) {
        /* Games in other rooms may have changed the rating since the seat was taken. */
        const struct account *account =
            room->terms.rated ? account_find(core, room->seats[i].person.name) : NULL;
        if (account) room->seats[i].rating = account_rating(account, game);
        add_player(room, &room->seats[i]);
        room->seats[i].away_since_ms = core->play_ms;
        room->clocks_ms[i] = room->terms.base_ms;
    }
    room->turn = (uint8_t)room->state.turn;
}

static void reset_seat(const struct room *room, struct seat *seat) {
    seat->previous_ply = 0;
    for (uint16_t ply = room->state.ply; seat->player != GAME_NO_PLAYER && ply > 0; ply--) {
        if (room->plies[ply - 1].player != seat->player) continue;
        seat->previous_ply = ply;
        seat->previous_move = room->plies[ply - 1].move;
        break;
    }
    seat->player = GAME_NO_PLAYER;
    seat->offers_draw = seat->wants_again = false;
    seat->rating_change = 0;
}

void match_next(struct core *core, struct room *room) {
    const struct game *game = room->terms.game;
    if (!game->open_seats && room->seat_count == 2 && room->seats[0].player == 0) {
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
    game_start(game, &room->terms.options, &room->state);
    match_start_if_ready(core, room);
}

void match_next_if_agreed(struct core *core, struct room *room) {
    for (size_t i = 0; i < room->seat_count && !room->terms.game->open_seats; i++)
        if (!room->seats[i].wants_again && room->seats[i].person.account > 0) return;
    match_next(core, room);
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

static void tally_player(struct buffer *list, const struct person *person, uint64_t count) {
    struct tallied *tallied = (void *)list->data;
    size_t length = list->size / sizeof *tallied, at = 0;
    while (at < length && tallied[at].person.account != person->account) at++;
    if (at == length) {
        *(struct tallied *)buffer_extend(list, sizeof *tallied) = (struct tallied){*person, 0};
        tallied = (void *)list->data;
    }
    struct tallied raised = {*person, tallied[at].count + count};
    for (; at > 0 && tallied[at - 1].count < raised.count; at--) tallied[at] = tallied[at - 1];
    tallied[at] = raised;
    if (list->size > ROOM_MAX_TALLIED * sizeof *tallied) list->size -= sizeof *tallied;
}

static void tally_season(struct room *room) {
    struct room_extras *extras = room_extras(room);
    uint32_t counts[GAME_MAX_TALLIES] = {0};
    room->terms.game->tally(&room->state, counts);
    extras->seasons++;
    for (size_t i = 0; i < GAME_MAX_TALLIES; i++) extras->tally[i] += counts[i];
    for (size_t i = 0; i < room->player_count; i++)
        if (room->players[i].account) /* Not one who was erased. */
            tally_player(&extras->tallied, &room->players[i], (uint64_t)room->state.scores[i]);
}

static void note_new_ratings(struct core *core, struct op *op) {
    struct room *room = op->subject;
    const struct finished_game *finished = op->room.finished;
    if (batch_refuses(&core->committing->batch, op->room.row.id)) return;
    for (size_t i = 0; i < finished->record->n_players; i++) {
        const Meadow__Player *player = finished->record->players[i];
        uint16_t rating = (uint16_t)((int32_t)player->rating + player->rating_change);
        core_set_rating(core, player->name, room->terms.game, rating);
        if (core->neighbours)
            core->neighbours->rated(core->neighbours->context, player->name, room->terms.game,
                                    rating);
        struct seat *seat = room_seat_of(room, finished->accounts[i]);
        if (!seat) continue;
        seat->rating = rating;
        if (room->game_id == finished->id) seat->rating_change = (int16_t)player->rating_change;
    }
    if (room->status == ROOM_READY) room_changed(core, room);
}

static bool is_rated(const struct room *room) {
    if (!room->terms.rated || room->state.ply < MIN_RATED_PLIES) return false;
    return room->winner != GAME_NO_PLAYER || strcmp(room->reason, "abandoned") != 0;
}

/* The result, the archive's copy and the ratings go into one operation, so they commit as one. */
static void finish(struct core *core, struct room *room, int winner, const char *reason) {
    room->phase = MEADOW__PHASE__PHASE_OVER;
    room->winner = (int8_t)winner;
    room->reason = reason;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].offers_draw = false;
    if (room->terms.game->tally) tally_season(room);
    core->stats.games_finished++;

    struct arena *arena = &core->gathering->batch.arena;
    struct finished_game *finished = arena_take(arena, sizeof *finished);
    finished->id = room->game_id;
    finished->record = view_record(core, room, arena);
    finished->record->rated = is_rated(room);
    finished->secret =
        (struct bytes){(uint8_t *)arena_text(arena, room_secret(room)), strlen(room_secret(room))};
    finished->tallied = room->terms.game->tally != NULL;
    for (size_t i = 0; i < room->player_count; i++)
        finished->accounts[i] = room->players[i].account;
    struct op *op = checkpoint_room(core, room);
    op->room.finished = finished;
    if (finished->record->rated) op->done = note_new_ratings;
}

void match_end(struct core *core, struct room *room, int winner, const char *reason) {
    clock_stop(core, room, false);
    room->active_s = core->unix_s;
    finish(core, room, winner, reason);
    room_publish(core, room);
}

/* Someone who joins a shared game becomes a player with their first good move. */
static bool enlist(struct core *core, struct room *room, struct seat *seat, game_move move,
                   struct game_error *error) {
    const struct game *game = room->terms.game;
    if (room->player_count == game->max_players) {
        *error = (struct game_error){"room_full", "This game has all its players. Join the next."};
        return false;
    }
    struct game_state trial = room->state;
    if (!game_play(game, &trial, room->player_count, move, error)) return false;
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
    const struct game *game = room->terms.game;
    struct seat *seat = room_turn(room);
    if (seat && seat->player == GAME_NO_PLAYER && !enlist(core, room, seat, move, error))
        return false;
    int player = seat ? seat->player : GAME_NO_PLAYER;
    if (!room_apply(room, player, move, error)) return false;
    core->stats.moves++;
    room->active_s = core->unix_s;

    clock_stop(core, room, true);
    if (room->ply_clocks_ms && seat)
        room->ply_clocks_ms[room->state.ply - 1] = room->clocks_ms[player];
    if (!game->open_seats)
        room->turn = (uint8_t)room->state.turn;
    else if (seat)
        match_pass_turn(core, room);
    bool declined = decline_draws(room, seat);

    if (room->state.reason)
        finish(core, room, room->state.winner, room->state.reason);
    else if (declined || (seat && room->state.ticking))
        room_set_listed(core, room, ROOMS_UNSAVED, true);
    else
        checkpoint_journal_move(core, room);
    view_publish_move(core, room);
    if (declined || (room->state.reason && game->tally)) room_publish(core, room);
    room_settle(core, room);
    return true;
}
