#include "room_storage.h"

#include "journal.h"
#include "ranks.h"
#include "room_messages.h"

#include <strings.h>

static Meadow__StoredPerson *store_person(struct arena *arena, const struct person *person) {
    Meadow__StoredPerson *stored = arena_message(arena, &meadow__stored_person__descriptor);
    stored->account = person->account;
    stored->name = (char *)person->name;
    stored->bot = person->bot;
    return stored;
}

static void store_seats(const struct room *room, Meadow__StoredRoom *stored, struct arena *arena) {
    stored->n_seats = room->seat_count;
    stored->seats = arena_messages(arena, &meadow__stored_seat__descriptor, room->seat_count);
    for (size_t i = 0; i < room->seat_count; i++) {
        const struct seat *seat = &room->seats[i];
        Meadow__StoredSeat *out = stored->seats[i];
        out->person = store_person(arena, &seat->person);
        out->player = (uint32_t)(seat->player + 1);
        out->offers_draw = seat->offers_draw;
        out->wants_again = seat->wants_again;
        out->ticket = seat->ticket;
        out->rating = seat->rating;
        out->rating_change = seat->rating_change;
        out->previous_ply = seat->previous_ply;
        out->previous_move = seat->previous_move;
        out->departure = seat->member ? room_next_departure(room) : seat->departure;
    }
}

static void store_contestants(const struct room *room, Meadow__StoredRoom *stored,
                              struct arena *arena) {
    stored->n_clocks_ms = room->terms.base_ms ? room->player_count : 0;
    stored->clocks_ms = arena_take(arena, room->player_count * sizeof *stored->clocks_ms);
    stored->forfeits = arena_take(arena, room->player_count * sizeof *stored->forfeits);
    for (size_t i = 0; i < room->player_count; i++) {
        const struct contestant *contestant = &room->contestants[i];
        stored->clocks_ms[i] = contestant->clock_ms;
        stored->forfeits[i] = (char *)(contestant->forfeit ? contestant->forfeit : "");
        if (contestant->forfeit) stored->n_forfeits = room->player_count;
    }
}

static void store_game(const struct room *room, Meadow__StoredRoom *stored, struct arena *arena) {
    stored->game_id = room->game_id;
    stored->previous_game_id = room->previous_game_id;
    stored->phase = room->phase;
    stored->turn = room->turn;
    stored->started_unix = room->started_s;
    stored->result = describe_result(room, arena);
    stored->n_players = room->player_count;
    stored->players = arena_take(arena, room->player_count * sizeof *stored->players);
    for (size_t i = 0; i < room->player_count; i++)
        stored->players[i] = store_person(arena, &room->players[i]);
    position_store(&room->position, stored, arena);
    store_contestants(room, stored, arena);
    stored->n_move_clocks_ms = room->terms.base_ms ? room_ply(room) : 0;
    stored->move_clocks_ms = room->ply_clocks_ms;
}

static void store_extras(struct room_extras *extras, Meadow__StoredRoom *stored,
                         struct arena *arena) {
    stored->secret = (ProtobufCBinaryData){strlen(extras->secret), (uint8_t *)extras->secret};
    stored->challenged = extras->challenged;
    stored->n_removed = extras->removed.size / sizeof *stored->removed;
    stored->removed = (void *)extras->removed.data;
    stored->incidents = incident_list_describe(&extras->incidents, arena);
    stored->tournament_id = extras->fixture.tournament;
    stored->pairing = extras->fixture.pairing;
    stored->tournament = extras->fixture.name;
    stored->seasons = extras->seasons;
    stored->n_tally = extras->seasons ? GAME_MAX_TALLIES : 0;
    stored->tally = extras->tally;
    const struct tallied *tallied = (void *)extras->tallied.data;
    stored->n_tallied = extras->tallied.size / sizeof *tallied;
    stored->tallied = arena_take(arena, stored->n_tallied * sizeof *stored->tallied);
    for (size_t i = 0; i < stored->n_tallied; i++) {
        stored->tallied[i] = store_person(arena, &tallied[i].person);
        stored->tallied[i]->tally = tallied[i].count;
        stored->tallied[i]->season = tallied[i].season;
    }
}

struct bytes room_encode(const struct room *room, struct arena *scratch, struct arena *arena) {
    const struct terms *terms = &room->terms;
    Meadow__StoredRoom stored = MEADOW__STORED_ROOM__INIT;
    stored.name = (char *)room->name;
    stored.game = (char *)terms->rules.name;
    stored.n_options = rules_list_options(&terms->rules, scratch, &stored.options);
    stored.clock = describe_clock(terms, scratch);
    stored.rated = terms->rated;
    stored.seeking = room->seeking;
    stored.host = store_person(scratch, &room->host);
    store_seats(room, &stored, scratch);
    store_game(room, &stored, scratch);
    if (room->extras) store_extras(room->extras, &stored, scratch);
    return arena_encode(arena, &stored.base);
}

static struct person load_person(const Meadow__StoredPerson *stored) {
    struct person person = {0};
    if (!stored) return person;
    person.account = stored->account;
    person.bot = stored->bot;
    text_clean(person.name, sizeof person.name, stored->name, strlen(stored->name));
    return person;
}

static bool load_terms(struct room *room, const Meadow__StoredRoom *stored, struct bytes source,
                       struct rulebook *rulebook) {
    const Meadow__StoredScript *script = stored->script;
    struct rules_wanted wanted = {.name = {(uint8_t *)stored->game, strlen(stored->game)},
                                  .options = stored->options,
                                  .option_count = stored->n_options,
                                  .players = script ? script->players : 0,
                                  .source = source};
    if (script) wanted.hash = (struct bytes){script->rules_hash.data, script->rules_hash.len};
    struct terms terms = {.base_ms = stored->clock ? stored->clock->base_ms : 0,
                          .increment_ms = stored->clock ? stored->clock->increment_ms : 0,
                          .move_ms = stored->clock ? stored->clock->move_ms : 0,
                          .rated = stored->rated};
    if (!rulebook_choose(rulebook, &wanted, &terms.rules, NULL) ||
        (terms.rules.open_seats && (terms_are_timed(&terms) || terms.rated)))
        return false;
    room_set_terms(room, &terms);
    return true;
}

static bool load_people(struct room *room, const Meadow__StoredRoom *stored) {
    const struct rules *rules = &room->terms.rules;
    if (stored->n_seats > rules->max_players || stored->n_players > rules->max_players)
        return false;
    for (size_t i = 0; i < stored->n_players; i++)
        room->players[room->player_count++] = load_person(stored->players[i]);
    for (size_t i = 0; i < stored->n_seats; i++) {
        const Meadow__StoredSeat *seat = stored->seats[i];
        if (!seat->person || seat->person->account < -AI_LEVEL_COUNT * RULES_MAX_PLAYERS ||
            seat->player > stored->n_players)
            return false;
        room->seats[room->seat_count++] = (struct seat){
            .person = load_person(seat->person),
            .ticket = seat->ticket,
            .departure = seat->departure,
            .player = (int8_t)((int)seat->player - 1),
            .offers_draw = seat->offers_draw,
            .wants_again = seat->wants_again,
            .rating = (uint16_t)seat->rating,
            .rating_change = (int16_t)seat->rating_change,
            .previous_ply = (uint16_t)seat->previous_ply,
            .previous_move = (uint16_t)seat->previous_move,
        };
    }
    return true;
}

static bool load_contestants(struct room *room, const Meadow__StoredRoom *stored) {
    const Meadow__Result *result = stored->result;
    for (size_t i = 0; i < room->player_count; i++) {
        struct contestant *contestant = &room->contestants[i];
        if (i < stored->n_clocks_ms) contestant->clock_ms = stored->clocks_ms[i];
        if (i < stored->n_forfeits && *stored->forfeits[i] &&
            !(contestant->forfeit = forfeit_reason_find(stored->forfeits[i])))
            return false;
        if (result && i < result->n_ranks)
            contestant->rank = (uint8_t)result->ranks[i];
        else if (result && !room->terms.rules.scripted && result->winner)
            contestant->rank = result->winner == i + 1 ? 1 : 2;
        else if (result && !room->terms.rules.scripted)
            contestant->rank = !reason_ranks_no_one(result->reason);
    }
    return true;
}

static bool load_game(struct room *room, const Meadow__StoredRoom *stored) {
    if (stored->turn >= room->terms.rules.max_players ||
        (uint32_t)stored->phase > MEADOW__PHASE__PHASE_OVER ||
        (stored->phase == MEADOW__PHASE__PHASE_OVER) != (stored->result != NULL))
        return false;
    room->game_id = stored->game_id;
    id_format(room->game_id, room->game_id_text);
    room->previous_game_id = stored->previous_game_id;
    room->phase = stored->phase;
    room->turn = (uint8_t)stored->turn;
    room->started_s = stored->started_unix;
    if (stored->incidents && room_is_contest_in_play(room))
        incident_list_load(&room_extras(room)->incidents, stored->incidents, room->player_count);
    if (!position_load(&room->position, &room->terms.rules, stored) ||
        !load_contestants(room, stored))
        return false;
    for (size_t i = 0; room->terms.base_ms && i < room_ply(room); i++) {
        room->ply_clocks_ms = plies_make_room(room->ply_clocks_ms, i, sizeof(uint32_t));
        room->ply_clocks_ms[i] = i < stored->n_move_clocks_ms ? stored->move_clocks_ms[i] : 0;
    }
    room->reason = NULL;
    room->winner = GAME_NO_PLAYER;
    if (!stored->result) return !position_result(&room->position, NULL);
    struct room_extras *extras = room_extras(room);
    room->reason = text_clean(extras->reason, sizeof extras->reason, stored->result->reason,
                              strlen(stored->result->reason));
    room->winner = (int8_t)((int)stored->result->winner - 1);
    return *room->reason && stored->result->winner <= room->player_count;
}

/* The tail may repeat what the checkpoint already holds. */
static bool load_tail(struct room *room, struct bytes tail) {
    for (size_t at = 0; at + JOURNAL_ENTRY_BYTES <= tail.size; at += JOURNAL_ENTRY_BYTES) {
        struct journal_entry entry = journal_read(tail.data + at);
        if (entry.game_id != room->game_id || entry.ply <= room_ply(room)) continue;
        int player = entry.mover - 1;
        if (entry.ply != room_ply(room) + 1 || entry.turn >= room->terms.rules.max_players ||
            entry.mover > room->player_count ||
            !position_replay(&room->position, player, entry.move))
            return false;
        room->turn = entry.turn;
        if (entry.mover) room->contestants[player].clock_ms = entry.clocks_ms[player % 2];
        room_record_clock(room, entry.mover ? entry.clocks_ms[player % 2] : 0);
    }
    return tail.size % JOURNAL_ENTRY_BYTES == 0;
}

static void load_extras(struct room *room, const Meadow__StoredRoom *stored) {
    if (!stored->secret.len && !*stored->challenged && !stored->n_removed &&
        !stored->tournament_id && !stored->seasons)
        return;
    struct room_extras *extras = room_extras(room);
    text_clean(extras->secret, sizeof extras->secret, (char *)stored->secret.data,
               stored->secret.len);
    text_clean(extras->challenged, sizeof extras->challenged, stored->challenged,
               strlen(stored->challenged));
    buffer_append(&extras->removed, stored->removed, stored->n_removed * sizeof *stored->removed);
    extras->fixture = (struct fixture){stored->tournament_id, stored->pairing, ""};
    text_clean(extras->fixture.name, sizeof extras->fixture.name, stored->tournament,
               strlen(stored->tournament));
    extras->seasons = stored->seasons;
    for (size_t i = 0; i < stored->n_tally && i < GAME_MAX_TALLIES; i++)
        extras->tally[i] = stored->tally[i];
    for (size_t i = 0; i < stored->n_tallied && i < ROOM_MAX_TALLIED; i++) {
        struct tallied tallied = {load_person(stored->tallied[i]), stored->tallied[i]->tally,
                                  stored->tallied[i]->season};
        buffer_append(&extras->tallied, &tallied, sizeof tallied);
    }
}

static bool people_add_up(const struct room *room) {
    for (int i = 0; i < room->player_count; i++) {
        int64_t account = room->players[i].account; /* Everyone who was erased has 0. */
        if (account && room_player_of(room, account) != i) return false;
    }
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        int64_t account = seat->person.account;
        bool stands_in =
            account < 0 && seat->player >= 0 && room->contestants[seat->player].forfeit;
        if (!account || room_seat_of(room, account) != seat ||
            (!stands_in && seat->player != room_player_of(room, account)))
            return false;
    }
    return true;
}

static bool phase_adds_up(const struct room *room) {
    const struct rules *rules = &room->terms.rules;
    if (room->phase == MEADOW__PHASE__PHASE_WAITING)
        return room->seat_count < rules->min_players && !room->player_count && !room_ply(room);
    if (room->seeking) return false;
    if (room->phase == MEADOW__PHASE__PHASE_OVER) return true;
    if (position_result(&room->position, NULL)) return false;
    if (rules->open_seats) return true;
    for (int i = 0; i < room->seat_count; i++)
        if (room->seats[i].player != i) return false;
    return room_is_full(room) && position_awaits(&room->position, room->turn);
}

bool room_decode(struct room *room, const struct room_row *row, struct rulebook *rulebook,
                 struct arena *scratch) {
    const Meadow__StoredRoom *stored =
        arena_decode(scratch, &meadow__stored_room__descriptor, row->record.data, row->record.size);
    if (!stored || !load_terms(room, stored, row->source, rulebook)) return false;
    text_clean(room->name, sizeof room->name, stored->name, strlen(stored->name));
    room->id = row->id;
    room->active_s = row->active_s;
    room->seeking = stored->seeking;
    room->host = load_person(stored->host);
    load_extras(room, stored);
    return load_people(room, stored) && load_game(room, stored) && load_tail(room, row->tail) &&
           room->game_id && strcasecmp(room->name, row->key) == 0 && people_add_up(room) &&
           phase_adds_up(room) && position_draw(&room->position);
}
