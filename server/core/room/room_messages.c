#include "game_wire.h"
#include "outbox.h"
#include "context.h"

Meadow__Clock *view_clock(const struct terms *terms, struct arena *arena) {
    if (!terms->base_ms) return NULL;
    Meadow__Clock *clock = arena_message(arena, &meadow__clock__descriptor);
    clock->base_ms = terms->base_ms;
    clock->increment_ms = terms->increment_ms;
    return clock;
}

Meadow__Result *view_result(const struct room *room, struct arena *arena) {
    if (room->phase != MEADOW__PHASE__PHASE_OVER) return NULL;
    Meadow__Result *result = arena_message(arena, &meadow__result__descriptor);
    result->winner = (uint32_t)(room->winner + 1);
    result->reason = arena_text(arena, room->reason);
    return result;
}

static char **view_moves(const struct game *game, const game_move *moves, size_t count,
                         struct arena *arena) {
    char **texts = arena_take(arena, count * sizeof *texts);
    char *text = arena_take(arena, count * GAME_MOVE_SIZE);
    for (size_t i = 0; i < count; i++, text += GAME_MOVE_SIZE) {
        game_format_move(game, moves[i], text);
        texts[i] = text;
    }
    return texts;
}

static Meadow__History *view_history(const struct room *room, struct arena *arena) {
    Meadow__History *history = arena_message(arena, &meadow__history__descriptor);
    size_t plies = room->state.ply;
    game_move moves[GAME_MAX_PLIES];
    history->n_moves = history->n_movers = plies;
    history->movers = arena_take(arena, plies * sizeof *history->movers);
    for (size_t i = 0; i < plies; i++) {
        moves[i] = room->plies[i].move;
        history->movers[i] = (uint32_t)(room->plies[i].player + 1);
    }
    history->moves = view_moves(room->terms.game, moves, plies, arena);
    if (room->ply_clocks_ms) {
        size_t size = plies * sizeof *history->clocks_ms;
        history->n_clocks_ms = plies;
        history->clocks_ms = memcpy(arena_take(arena, size), room->ply_clocks_ms, size);
    }
    return history;
}

static Meadow__Player **view_players(const struct room *room, struct arena *arena) {
    Meadow__Player **players =
        arena_messages(arena, &meadow__player__descriptor, room->player_count);
    for (size_t i = 0; i < room->player_count; i++) {
        players[i]->name = arena_text(arena, room->players[i].name);
        players[i]->bot = room->players[i].bot;
        players[i]->score = room->state.scores[i];
    }
    return players;
}

static Meadow__Seat **view_seats(const struct room *room, struct arena *arena) {
    Meadow__Seat **seats = arena_messages(arena, &meadow__seat__descriptor, room->seat_count);
    for (size_t i = 0; i < room->seat_count; i++) {
        const struct seat *seat = &room->seats[i];
        seats[i]->name = (char *)seat->person.name;
        seats[i]->bot = seat->person.bot;
        seats[i]->connected = seat->member || seat->person.account < 0;
        seats[i]->player = (uint32_t)(seat->player + 1);
        seats[i]->offers_draw = seat->offers_draw;
        seats[i]->wants_again = seat->wants_again;
        seats[i]->rating = seat->rating;
        seats[i]->rating_change = seat->rating_change;
    }
    return seats;
}

static Meadow__Tally *view_tally(const struct room *room, struct arena *arena) {
    const struct game *game = room->terms.game;
    if (!game->tally) return NULL;
    Meadow__Tally *tally = arena_message(arena, &meadow__tally__descriptor);
    tally->kinds = arena_messages(arena, &meadow__count__descriptor, GAME_MAX_TALLIES);
    for (size_t i = 0; i < GAME_MAX_TALLIES && game->tally_names[i]; i++, tally->n_kinds++) {
        tally->kinds[i]->name = (char *)game->tally_names[i];
        tally->kinds[i]->count = room->extras ? room->extras->tally[i] : 0;
    }
    if (!room->extras) return tally;
    struct tallied *tallied = (void *)room->extras->tallied.data;
    tally->seasons = room->extras->seasons;
    tally->n_players = room->extras->tallied.size / sizeof *tallied;
    tally->players = arena_messages(arena, &meadow__count__descriptor, tally->n_players);
    for (size_t i = 0; i < tally->n_players; i++) {
        tally->players[i]->name = tallied[i].person.name;
        tally->players[i]->count = tallied[i].count;
    }
    return tally;
}

static uint32_t view_turn(const struct room *room) {
    return room_turn(room) ? room->turn + 1U : 0;
}

static size_t view_clocks(const struct core *core, const struct room *room, uint32_t clocks_ms[2]) {
    size_t count = room->terms.base_ms ? room->player_count : 0;
    for (size_t i = 0; i < count; i++) clocks_ms[i] = clock_left_ms(core, room, (int)i);
    return count;
}

Meadow__State *view_state(const struct core *core, const struct room *room, struct arena *arena) {
    const struct game *game = room->terms.game;
    Meadow__State *state = arena_message(arena, &meadow__state__descriptor);
    state->room = (char *)room->name;
    state->epoch = room->epoch;
    state->sequence = room->sequence;
    state->game = (char *)game->name;
    state->game_id = (char *)room->game_id_text;
    state->n_options = game_options_to_wire(arena, game, &room->terms.options, &state->options);
    state->clock = view_clock(&room->terms, arena);
    state->phase = room->phase;
    state->n_seats = room->seat_count;
    state->seats = view_seats(room, arena);
    state->n_players = room->player_count;
    state->players = view_players(room, arena);
    state->history = view_history(room, arena);
    state->ply = room->state.ply;
    state->board = arena_take(arena, GAME_COMPACT_SIZE);
    game->compact(&room->state, state->board);
    state->turn = view_turn(room);
    game_move legal[GAME_MAX_LEGAL];
    state->n_legal = state->turn ? game_legal(game, &room->state, legal) : 0;
    state->legal = view_moves(game, legal, state->n_legal, arena);
    state->clocks_ms = arena_take(arena, sizeof room->clocks_ms);
    state->n_clocks_ms = view_clocks(core, room, state->clocks_ms);
    state->clock_running = clock_is_running(room);
    state->result = view_result(room, arena);
    state->spectators = room->spectators;
    state->host = (char *)room->host.name;
    state->is_private = *room_secret(room) != '\0';
    state->rated = room->terms.rated;
    state->seeking = room->seeking;
    state->challenged = (char *)room_challenged(room);
    state->tally = view_tally(room, arena);
    return state;
}

Meadow__RoomSummary *view_summary(const struct core *core, const struct room *room, bool with_state,
                                  struct arena *arena) {
    Meadow__RoomSummary *summary = arena_message(arena, &meadow__room_summary__descriptor);
    summary->room = (char *)room->name;
    summary->game = (char *)room->terms.game->name;
    summary->n_seats = room->seat_count;
    summary->seats = arena_take(arena, room->seat_count * sizeof *summary->seats);
    for (size_t i = 0; i < room->seat_count; i++) summary->seats[i] = room->seats[i].person.name;
    summary->phase = room->phase;
    summary->ply = room->state.ply;
    summary->turn = view_turn(room);
    summary->open_seats = (uint32_t)(room->terms.game->max_players - room->seat_count);
    summary->spectators = room->spectators;
    summary->clock = view_clock(&room->terms, arena);
    summary->rated = room->terms.rated;
    if (with_state) {
        summary->state = view_state(core, room, arena);
        summary->state->n_legal = 0;
        summary->state->tally = NULL;
    }
    return summary;
}

Meadow__GameRecord *view_record(const struct core *core, const struct room *room,
                                struct arena *arena) {
    const struct game *game = room->terms.game;
    Meadow__GameRecord *record = arena_message(arena, &meadow__game_record__descriptor);
    record->game_id = arena_text(arena, room->game_id_text);
    record->game = (char *)game->name;
    record->room = arena_text(arena, room->name);
    record->n_options = game_options_to_wire(arena, game, &room->terms.options, &record->options);
    record->clock = view_clock(&room->terms, arena);
    record->n_players = room->player_count;
    record->players = view_players(room, arena);
    record->history = view_history(room, arena);
    record->result = view_result(room, arena);
    record->ended_unix = core->unix_s;
    return record;
}

void view_publish_move(struct core *core, struct room *room) {
    const struct ply *ply = &room->plies[room->state.ply - 1];
    char move[GAME_MOVE_SIZE];
    game_format_move(room->terms.game, ply->move, move);
    int32_t scores[GAME_MAX_PLAYERS];
    for (size_t i = 0; i < room->player_count; i++) scores[i] = room->state.scores[i];
    uint32_t clocks_ms[COUNT_OF(room->clocks_ms)];

    Meadow__Moved moved = MEADOW__MOVED__INIT;
    moved.room = room->name;
    moved.sequence = ++room->sequence;
    moved.ply = room->state.ply;
    moved.move = move;
    moved.mover = (uint32_t)(ply->player + 1);
    moved.turn = view_turn(room);
    moved.n_scores = room->player_count;
    moved.scores = scores;
    moved.n_clocks_ms = view_clocks(core, room, clocks_ms);
    moved.clocks_ms = clocks_ms;
    moved.clock_running = clock_is_running(room);
    moved.result = view_result(room, &core->scratch);
    moved.spectators = room->spectators;
    outbox_publish(core, room, MEADOW__EVENT__KIND_MOVED, &moved);
}
