#include "rounds.h"

#include "erasure.h"
#include "followers.h"
#include "loading.h"
#include "match.h"
#include "pairing.h"
#include "tournaments.h"
#include "upkeep.h"

#include <stdio.h>
#include <stdlib.h>

/* More would be in front of other rooms' moves, here and in the store. */
enum { GAMES_PER_BATCH = 8 };

static bool has_gone(const struct tournament *tournament, size_t entrant) {
    return entrant_at(tournament, entrant)->entry != MEADOW__ENTRY__ENTRY_ENTERED;
}

/* No one waits twice for the same person, until they are back. Returns how many there are. */
static size_t list_available(const struct tournament *tournament, bool *available) {
    for (const struct follower *each = tournament->followers; each; each = each->next)
        if (each->entrant != NO_ENTRANT) available[each->entrant] = true;
    struct place *places = standings_count(tournament_history(tournament));
    size_t count = 0;
    for (size_t i = 0; i < entrant_count(tournament); i++) {
        available[i] = !has_gone(tournament, i) && (available[i] || !places[i].missed_last);
        count += available[i];
    }
    free(places);
    return count;
}

static bool read_terms(struct core *core, const Meadow__Tournament *facts, struct terms *terms,
                       struct game_error *error) {
    *terms = (struct terms){.base_ms = facts->clock->base_ms,
                            .increment_ms = facts->clock->increment_ms,
                            .move_ms = facts->clock->move_ms,
                            .rated = facts->rated};
    struct rules_wanted wanted = {.name = {(uint8_t *)facts->game, strlen(facts->game)},
                                  .options = facts->options,
                                  .option_count = facts->n_options,
                                  .players = 2};
    return rulebook_choose(core->host.rulebook, &wanted, &terms->rules, error);
}

static void finish(struct core *core, struct tournament *tournament, struct run acts) {
    tournament->facts->phase = MEADOW__PHASE__PHASE_OVER;
    tournament_set_queued(core, tournament, false);
    tournament_changed(core, tournament, (struct changed_rows){.acts = acts});
    followers_owe_news(core, tournament, true);
}

static struct person person_of(const struct tournament *tournament, uint16_t index) {
    const struct entrant *entrant = entrant_at(tournament, index);
    struct person person = {.account = entrant->account, .bot = entrant->bot};
    memcpy(person.name, entrant->name, sizeof person.name);
    return person;
}

static void begin_planned(struct core *core, struct tournament *tournament,
                          const struct terms *terms) {
    Meadow__StoredTournament *stored = tournament->stored;
    size_t index = pairing_count(tournament);
    struct pairing *pairing = buffer_extend(&tournament->pairings, sizeof *pairing);
    *pairing = (struct pairing){.round = (uint16_t)tournament->facts->round,
                                .first = (uint16_t)stored->planned[0],
                                .second = (uint16_t)stored->planned[1]};
    stored->planned += 2;
    stored->n_planned -= 2;
    if (pairing->second == NO_ENTRANT) {
        pairing->outcome = MEADOW__OUTCOME__OUTCOME_FIRST_WON;
        return;
    }
    struct new_fixture wanted = {
        .secret = tournament->facts->secret,
        .terms = *terms,
        .fixture = {.tournament = tournament->id, .pairing = (uint32_t)index},
        .players = {person_of(tournament, pairing->first), person_of(tournament, pairing->second)}};
    snprintf(wanted.fixture.name, sizeof wanted.fixture.name, "%s", tournament->facts->name);
    pairing_room_name(tournament, pairing, wanted.name);
    const struct room *room = rooms_create_fixture(core, &wanted);
    if (room) {
        pairing->game_id = room->game_id;
        tournament->open_pairings++;
    } else {
        pairing->outcome = MEADOW__OUTCOME__OUTCOME_NEITHER;
        snprintf(pairing->reason, sizeof pairing->reason, "rules_failed");
    }
}

/* Those who had gone before the start are no part of a round robin. */
static size_t pair_field(const struct tournament *tournament, size_t field, struct pairing *out) {
    uint16_t entrants[TOURNAMENT_MAX_ENTRANTS] = {0};
    for (size_t i = 0, taken = 0; taken < field; i++)
        if (entrant_at(tournament, i)->took_part) entrants[taken++] = (uint16_t)i;
    size_t count = pair_round_robin(field, tournament->stored->waves, out);
    for (size_t i = 0; i < count; i++) {
        out[i].first = entrants[out[i].first];
        out[i].second = entrants[out[i].second];
    }
    return count;
}

static size_t pair_available(const struct tournament *tournament, struct pairing *out) {
    bool available[TOURNAMENT_MAX_ENTRANTS] = {0};
    return list_available(tournament, available) < 2
               ? 0
               : pair_swiss(tournament_history(tournament), available, out);
}

/* False if the tournament has run its course. */
static bool plan_wave(struct core *core, struct tournament *tournament) {
    Meadow__Tournament *facts = tournament->facts;
    Meadow__StoredTournament *stored = tournament->stored;
    bool swiss = tournament_is_swiss(tournament);
    uint32_t round = stored->waves / (swiss ? 1 : (uint32_t)round_robin_waves(facts->entrants)) + 1;
    if (round > facts->rounds) return false;
    struct pairing wave[TOURNAMENT_MAX_ENTRANTS / 2 + 1];
    size_t count =
        swiss ? pair_available(tournament, wave) : pair_field(tournament, facts->entrants, wave);
    if (!count) return false;
    facts->round = round;
    facts->earlier_pairings = (uint32_t)pairing_count(tournament);
    stored->waves++;
    stored->planned = arena_take(&tournament->arena, 2 * count * sizeof *stored->planned);
    for (size_t i = 0; i < count; i++) {
        stored->planned[stored->n_planned++] = wave[i].first;
        stored->planned[stored->n_planned++] = wave[i].second;
    }
    core->host.random(core->host.context, stored->room_key.data, stored->room_key.len);
    return true;
}

static void begin_some(struct core *core, struct tournament *tournament,
                       const struct terms *terms) {
    struct run begun = {pairing_count(tournament), 0};
    /* First, so that the store knows whether to make the rooms. */
    tournament_changed(core, tournament, (struct changed_rows){0});
    for (; begun.count < GAMES_PER_BATCH && planned_count(tournament) && rooms_make_space(core);
         begun.count++)
        begin_planned(core, tournament, terms);
    tournament_changed(core, tournament, (struct changed_rows){.pairings = begun});
    if (!planned_count(tournament)) followers_owe_news(core, tournament, true);
}

static void call_off(struct core *core, struct tournament *tournament, struct act why) {
    tournament->facts->cancelled = true;
    tournament->stored->n_planned = 0;
    finish(core, tournament, tournament_add_act(core, tournament, why));
    for (size_t i = tournament->facts->earlier_pairings; i < pairing_count(tournament); i++) {
        struct room *room = pairing_room_in_play(core, tournament, pairing_at(tournament, i));
        if (room) match_end(core, room, "cancelled");
    }
}

void rounds_stop(struct core *core, struct tournament *tournament, enum stop_cause cause) {
    call_off(core, tournament, (struct act){.kind = MEADOW__ACT__KIND__STOPPED, .subject = cause});
}

static bool can_go_on(const struct tournament *tournament) {
    return tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING) &&
           (planned_count(tournament) || !tournament->open_pairings);
}

static void take_step(struct core *core, struct tournament *tournament) {
    struct terms terms;
    if (!planned_count(tournament) && !plan_wave(core, tournament))
        finish(core, tournament, (struct run){0});
    else if (!read_terms(core, tournament->facts, &terms, NULL))
        rounds_stop(core, tournament, STOPPED_WITHOUT_GAME);
    else
        begin_some(core, tournament, &terms);
    tournament_set_queued(core, tournament, can_go_on(tournament));
}

void rounds_go_on(struct core *core, struct tournament *tournament) {
    if (can_go_on(tournament) && !tournament->prev_queued && !core->stopping)
        take_step(core, tournament);
}

void rounds_take_turn(struct core *core) {
    struct tournament *first = core->tournaments->queued;
    if (first && rooms_make_space(core)) take_step(core, first);
}

bool rounds_start(struct core *core, struct tournament *tournament, struct game_error *error) {
    Meadow__Tournament *facts = tournament->facts;
    struct terms terms;
    if (facts->entrants < 2)
        return game_fail(error, "too_few_entrants",
                         "A tournament needs at least 2 entrants, and %s has %u.", facts->name,
                         facts->entrants);
    if (!read_terms(core, facts, &terms, error)) return false;
    if (!facts->rounds)
        while (1U << facts->rounds < facts->entrants) facts->rounds++;
    facts->phase = MEADOW__PHASE__PHASE_PLAYING;
    rounds_go_on(core, tournament);
    return true;
}

struct room *pairing_room_in_play(struct core *core, const struct tournament *tournament,
                                  const struct pairing *pairing) {
    if (pairing->outcome != MEADOW__OUTCOME__OUTCOME_OPEN) return NULL;
    char name[TEXT_ROOM_SIZE];
    pairing_room_name(tournament, pairing, name);
    struct room *room = rooms_find(core, name);
    return room && room->status == ROOM_READY && room->game_id == pairing->game_id &&
                   room_is_contest_in_play(room)
               ? room
               : NULL;
}

void rounds_cancel(struct core *core, struct tournament *tournament) {
    call_off(core, tournament, (struct act){.kind = MEADOW__ACT__KIND__CANCELLED});
}

static struct tournament *find_by_fixture(struct core *core, const char *name, uint64_t id,
                                          uint32_t pairing) {
    struct tournament *tournament = tournaments_find(core, name);
    return tournament && tournament->id == id && pairing < pairing_count(tournament) ? tournament
                                                                                     : NULL;
}

static const struct place *place_of(struct tournament *tournament, uint16_t entrant) {
    const struct place *place = tournament_places(tournament);
    while (place->entrant != entrant) place++;
    return place;
}

/* After a load, those who are not following may only be slow to reconnect. */
static bool cannot_play(struct tournament *tournament, uint16_t entrant, enum arrival arrival) {
    if (has_gone(tournament, entrant)) return true;
    if (arrival != ARRIVAL_CREATED || entrant_is_following(tournament, entrant)) return false;
    return place_of(tournament, entrant)->missed_last;
}

/* Even a game that one side cannot play is made, so that it has a record. */
void rounds_note_arrival(struct core *core, struct room *room, enum arrival arrival) {
    const struct fixture *fixture = room->status == ROOM_READY ? room_fixture(room) : NULL;
    struct tournament *tournament =
        fixture ? find_by_fixture(core, fixture->name, fixture->tournament, fixture->pairing)
                : NULL;
    if (!tournament || !room_is_contest_in_play(room)) return;
    const struct pairing *pairing = pairing_at(tournament, fixture->pairing);
    bool lacks_first = cannot_play(tournament, pairing->first, arrival),
         lacks_second = cannot_play(tournament, pairing->second, arrival);
    if (tournament->facts->cancelled || pairing->outcome != MEADOW__OUTCOME__OUTCOME_OPEN)
        match_end(core, room, "cancelled");
    else if (lacks_first && lacks_second)
        match_end(core, room, "forfeit");
    else if (lacks_first || lacks_second)
        match_forfeit(core, room, &room->seats[lacks_second], "forfeit");
    erasure_finish(core, room);
}

static bool let_first_move_lapse(const Meadow__GameRecord *record, uint32_t player) {
    if (strcmp(record->result->reason, "timeout") != 0)
        return strcmp(record->result->reason, "forfeit") == 0;
    for (size_t i = 0; i < record->history->n_movers; i++)
        if (record->history->movers[i] == player + 1) return false;
    return true;
}

/* Being connected excuses one missed game. Otherwise an unattended client would hold up every
 * round. */
static void withdraw_if_idle(struct core *core, struct tournament *tournament, uint16_t entrant) {
    if (has_gone(tournament, entrant) || !entrant_is_following(tournament, entrant) ||
        place_of(tournament, entrant)->forfeits_in_a_row < 2)
        return;
    entrant_at(tournament, entrant)->entry = MEADOW__ENTRY__ENTRY_LEFT;
    tournament_changed(core, tournament, (struct changed_rows){.entrants = {entrant, 1}});
}

void rounds_note_result(struct core *core, const struct finished_game *finished) {
    const Meadow__GameRecord *record = finished->record;
    struct tournament *tournament =
        find_by_fixture(core, record->tournament, finished->tournament, finished->pairing);
    struct pairing *pairing = tournament ? pairing_at(tournament, finished->pairing) : NULL;
    if (!pairing || pairing->outcome != MEADOW__OUTCOME__OUTCOME_OPEN) return;
    pairing->outcome = finished->outcome;
    snprintf(pairing->reason, sizeof pairing->reason, "%s", record->result->reason);
    tournament->open_pairings--;
    tournament_recount(core, tournament);
    if (let_first_move_lapse(record, 0)) withdraw_if_idle(core, tournament, pairing->first);
    if (let_first_move_lapse(record, 1)) withdraw_if_idle(core, tournament, pairing->second);
    rounds_go_on(core, tournament);
}
