#include "room_messages.h"

#include "clocks.h"
#include "sights.h"

/* What a frame has room for, inside an Envelope and an Event. */
enum { MAX_STATE_BYTES = CORE_MAX_ENVELOPE_BYTES - 16 };

Meadow__Clock *describe_clock(const struct terms *terms, struct arena *arena) {
    if (!terms_are_timed(terms)) return NULL;
    Meadow__Clock *clock = arena_message(arena, &meadow__clock__descriptor);
    clock->base_ms = terms->base_ms;
    clock->increment_ms = terms->increment_ms;
    clock->move_ms = terms->move_ms;
    return clock;
}

Meadow__Result *describe_result(const struct room *room, struct arena *arena) {
    if (room->phase != MEADOW__PHASE__PHASE_OVER) return NULL;
    Meadow__Result *result = arena_message(arena, &meadow__result__descriptor);
    result->winner = (uint32_t)(room->winner + 1);
    result->reason = arena_text(arena, room->reason);
    if (!room->terms.rules.scripted) return result;
    result->ranks = arena_take(arena, room->player_count * sizeof *result->ranks);
    for (size_t i = 0; i < room->player_count && room->contestants[i].rank; i++)
        result->ranks[result->n_ranks++] = room->contestants[i].rank;
    result->seed = (ProtobufCBinaryData){RULES_SEED_BYTES, arena_take(arena, RULES_SEED_BYTES)};
    memcpy(result->seed.data, position_seed(&room->position), RULES_SEED_BYTES);
    return result;
}

static Meadow__History *describe_history(const struct room *room, const struct seat *reader,
                                         struct arena *arena) {
    Meadow__History *history = arena_message(arena, &meadow__history__descriptor);
    size_t plies = room_ply(room);

    history->n_moves = history->n_movers = plies;
    history->moves = arena_take(arena, plies * sizeof *history->moves);
    history->movers = arena_take(arena, plies * sizeof *history->movers);
    for (size_t i = 0; i < plies; i++) {
        history->moves[i] = sight_move(room, reader, i, arena);
        history->movers[i] = (uint32_t)(position_history(&room->position, i).player + 1);
    }

    if (room->terms.base_ms && plies) {
        size_t size = plies * sizeof *history->clocks_ms;
        history->n_clocks_ms = plies;
        history->clocks_ms = memcpy(arena_take(arena, size), room->ply_clocks_ms, size);
    }
    return history;
}

static Meadow__Player **describe_players(const struct room *room, struct arena *arena) {
    Meadow__Player **players =
        arena_messages(arena, &meadow__player__descriptor, room->player_count);
    for (size_t i = 0; i < room->player_count; i++) {
        players[i]->name = arena_text(arena, room->players[i].name);
        players[i]->bot = room->players[i].bot;
        players[i]->score = position_score(&room->position, (int)i);
        if (room->contestants[i].forfeit)
            players[i]->forfeit = (char *)room->contestants[i].forfeit;
    }
    return players;
}

static Meadow__Seat **describe_seats(const struct room *room, struct arena *arena) {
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

static Meadow__Tally *describe_tally(const struct room *room, struct arena *arena) {
    const struct rules *rules = &room->terms.rules;
    if (!rules->tally_names) return NULL;
    Meadow__Tally *tally = arena_message(arena, &meadow__tally__descriptor);
    tally->kinds = arena_messages(arena, &meadow__count__descriptor, GAME_MAX_TALLIES);
    for (size_t i = 0; i < GAME_MAX_TALLIES && rules->tally_names[i]; i++, tally->n_kinds++) {
        tally->kinds[i]->name = (char *)rules->tally_names[i];
        tally->kinds[i]->count = room->extras ? room->extras->tally[i] : 0;
    }
    if (!room->extras) return tally;
    struct tallied *tallied = (void *)room->extras->tallied.data;
    tally->seasons = room->extras->seasons;
    tally->n_players = earlier(room->extras->tallied.size / sizeof *tallied, ROOM_TALLY_LEADERS);
    tally->players = arena_messages(arena, &meadow__count__descriptor, tally->n_players);
    for (size_t i = 0; i < tally->n_players; i++) {
        tally->players[i]->name = tallied[i].person.name;
        tally->players[i]->count = tallied[i].count;
    }
    return tally;
}

static Meadow__Script *describe_script(const struct room *room, struct arena *arena) {
    if (!room->terms.rules.scripted) return NULL;
    Meadow__Script *script = position_describe(&room->position, arena);
    if (room->phase == MEADOW__PHASE__PHASE_WAITING) script->seed_hash.len = 0;
    return script;
}

static bool has_views(const struct room *room) {
    return room->terms.rules.scripted || room->viewers;
}

static size_t describe_clocks(const struct core *core, const struct room *room, struct arena *arena,
                              uint32_t **clocks_ms) {
    size_t count = room->terms.base_ms ? room->player_count : 0;
    if (count) *clocks_ms = arena_take(arena, count * sizeof **clocks_ms);
    for (size_t i = 0; i < count; i++) (*clocks_ms)[i] = clock_left_ms(core, room, (int)i);
    return count;
}

/* All but the history, the board and the tally. */
static Meadow__State *outline_state(const struct core *core, const struct room *room,
                                    const struct sight *sight, struct arena *arena) {
    const struct rules *rules = &room->terms.rules;
    Meadow__State *state = arena_message(arena, &meadow__state__descriptor);
    state->room = (char *)room->name;
    state->epoch = room->epoch;
    state->sequence = room->sequence;
    state->game = (char *)rules->name;
    state->game_id = (char *)room->game_id_text;
    state->n_options = rules_list_options(rules, arena, &state->options);
    state->clock = describe_clock(&room->terms, arena);
    state->phase = room->phase;
    state->n_seats = room->seat_count;
    state->seats = describe_seats(room, arena);
    state->n_players = room->player_count;
    state->players = describe_players(room, arena);
    if (room_fixture(room)) state->tournament = (char *)room_fixture(room)->name;
    state->seats_wanted = rules->min_players;
    state->script = describe_script(room, arena);
    state->ply = room_ply(room);
    state->turn = sight->turn_number;
    state->n_legal = sight->legal_count;
    state->legal = sight->legal;
    state->view = sight->view;
    state->n_acting = sight->acting_count;
    state->acting = sight->acting;
    state->n_log = sight->log_count;
    state->log = sight->log;
    state->n_clocks_ms = describe_clocks(core, room, arena, &state->clocks_ms);
    state->clock_running = clock_is_running(room);
    if (sight->turn) state->move_left_ms = clock_move_left_ms(core, room, sight->turn);
    state->result = describe_result(room, arena);
    state->spectators = room->spectators;
    state->host = (char *)room->host.name;
    state->is_private = *room_secret(room) != '\0';
    state->rated = room_is_rated(room);
    state->seeking = room->seeking;
    state->challenged = (char *)room_challenged(room);
    return state;
}

Meadow__State *describe_state(const struct core *core, const struct room *room,
                              const struct seat *reader, struct arena *arena) {
    struct sight sight = sight_of_turn(room, reader);
    sight_add_legal(&sight, room, reader, arena);
    if (has_views(room)) sight_add_view(&sight, room, reader, 0, arena);
    Meadow__State *state = outline_state(core, room, &sight, arena);
    state->board = sight_board(room, reader, arena);
    state->history = describe_history(room, reader, arena);
    state->tally = describe_tally(room, arena);
    if (room->terms.rules.scripted && meadow__state__get_packed_size(state) > MAX_STATE_BYTES)
        state->history = NULL;
    return state;
}

Meadow__Moved *describe_last_move(const struct core *core, const struct room *room,
                                  const struct seat *reader, struct arena *arena) {
    struct sight sight = sight_of_turn(room, reader);
    if (has_views(room)) {
        sight_add_legal(&sight, room, reader, arena);
        sight_add_view(&sight, room, reader, room_ply(room), arena);
    }
    Meadow__Moved *moved = arena_message(arena, &meadow__moved__descriptor);
    moved->room = (char *)room->name;
    moved->sequence = room->sequence;
    moved->ply = room_ply(room);
    moved->move = sight_move(room, reader, moved->ply - 1, arena);
    moved->mover = (uint32_t)(position_history(&room->position, moved->ply - 1).player + 1);
    moved->turn = sight.turn_number;
    moved->n_legal = sight.legal_count;
    moved->legal = sight.legal;
    moved->view = sight.view;
    moved->n_acting = sight.acting_count;
    moved->acting = sight.acting;
    moved->n_log = sight.log_count;
    moved->log = sight.log;
    moved->n_scores = room->player_count;
    moved->scores = arena_take(arena, moved->n_scores * sizeof *moved->scores);
    for (int i = 0; i < room->player_count; i++)
        moved->scores[i] = position_score(&room->position, i);
    moved->n_clocks_ms = describe_clocks(core, room, arena, &moved->clocks_ms);
    moved->clock_running = clock_is_running(room);
    if (sight.turn) moved->move_left_ms = clock_move_left_ms(core, room, sight.turn);
    moved->result = describe_result(room, arena);
    moved->spectators = room->spectators;
    return moved;
}

static Meadow__State *describe_listed_state(const struct core *core, const struct room *room,
                                            bool with_view, struct arena *arena) {
    struct sight sight = sight_of_turn(room, NULL);
    if (with_view) sight_add_view(&sight, room, NULL, room_ply(room) + 1U, arena);
    Meadow__State *state = outline_state(core, room, &sight, arena);
    if (room->terms.rules.scripted) return state;
    state->board = sight_board(room, NULL, arena);
    state->history = describe_history(room, NULL, arena);
    return state;
}

Meadow__RoomSummary *describe_summary(const struct core *core, const struct room *room,
                                      const struct seat *reader, enum summary_detail detail,
                                      struct arena *arena) {
    struct sight sight = sight_of_turn(room, reader);
    if (room->terms.rules.scripted) sight_add_acting(&sight, room, arena);
    Meadow__RoomSummary *summary = arena_message(arena, &meadow__room_summary__descriptor);
    summary->room = (char *)room->name;
    summary->game = (char *)room->terms.rules.name;
    summary->n_seats = room->seat_count;
    summary->seats = arena_take(arena, room->seat_count * sizeof *summary->seats);
    for (size_t i = 0; i < room->seat_count; i++) summary->seats[i] = room->seats[i].person.name;
    summary->phase = room->phase;
    summary->ply = room_ply(room);
    summary->turn = sight.turn_number;
    summary->n_acting = sight.acting_count;
    summary->acting = sight.acting;
    summary->open_seats = (uint32_t)(room->terms.rules.max_players - room->seat_count);
    summary->spectators = room->spectators;
    summary->clock = describe_clock(&room->terms, arena);
    summary->rated = room_is_rated(room);
    if (detail != SUMMARY_BARE)
        summary->state = describe_listed_state(core, room, detail == SUMMARY_WITH_VIEW, arena);
    return summary;
}

Meadow__Challenge *describe_challenge(const struct room *room, struct arena *arena) {
    Meadow__Challenge *challenge = arena_message(arena, &meadow__challenge__descriptor);
    challenge->from = (char *)room->host.name;
    challenge->room = (char *)room->name;
    challenge->game = (char *)room->terms.rules.name;
    challenge->clock = describe_clock(&room->terms, arena);
    challenge->rated = room->terms.rated;
    return challenge;
}

Meadow__GameRecord *describe_record(const struct core *core, const struct room *room,
                                    struct arena *arena) {
    const struct rules *rules = &room->terms.rules;
    Meadow__GameRecord *record = arena_message(arena, &meadow__game_record__descriptor);
    record->game_id = arena_text(arena, room->game_id_text);
    record->game = arena_text(arena, rules->name);
    record->room = arena_text(arena, room->name);
    record->n_options = rules_list_options(rules, arena, &record->options);
    record->clock = describe_clock(&room->terms, arena);
    record->n_players = room->player_count;
    record->players = describe_players(room, arena);
    record->history = describe_history(room, NULL, arena);
    if (room_fixture(room)) record->tournament = arena_text(arena, room_fixture(room)->name);
    record->script = describe_script(room, arena);
    if (record->script) record->plies = room_ply(room);
    record->result = describe_result(room, arena);
    record->n_clocks_ms = describe_clocks(core, room, arena, &record->clocks_ms);
    record->ended_unix = core->unix_s;
    return record;
}
