#include "entries.h"

#include "followers.h"
#include "match.h"
#include "rounds.h"
#include "tournaments.h"

#include <stdio.h>

static bool takes_entries(const struct tournament *tournament, struct game_error *error) {
    const Meadow__Tournament *facts = tournament->facts;
    if (facts->phase == MEADOW__PHASE__PHASE_WAITING) return true;
    if (facts->phase == MEADOW__PHASE__PHASE_OVER)
        return game_fail(error, "entries_closed", "%s is over.", facts->name);
    if (!tournament_is_swiss(tournament))
        return game_fail(error, "entries_closed",
                         "%s has started, and a round robin takes no one late.", facts->name);
    return facts->round < facts->rounds ||
           game_fail(error, "entries_closed", "%s is in its last round.", facts->name);
}

/* One who went before the start keeps their number, and no longer counts towards the games. */
static bool has_space(const struct tournament *tournament, bool is_new, struct game_error *error) {
    const Meadow__Tournament *facts = tournament->facts;
    bool fits = entrant_count(tournament) + is_new <= TOURNAMENT_MAX_ENTRANTS &&
                (tournament_is_swiss(tournament) ||
                 (facts->entrants + 1) * facts->entrants * facts->rounds <= TOURNAMENT_MAX_GAMES);
    return fits || game_fail(error, "tournament_full",
                             "%s is full: a tournament has at most %d entrants and %d games.",
                             facts->name, TOURNAMENT_MAX_ENTRANTS, TOURNAMENT_MAX_GAMES);
}

bool entry_add(struct core *core, struct tournament *tournament, const struct person *person,
               struct game_error *error) {
    uint16_t index = tournament_entrant_of(tournament, person->account);
    struct entrant *entrant = index == NO_ENTRANT ? NULL : entrant_at(tournament, index);
    if (entrant && entrant->entry == MEADOW__ENTRY__ENTRY_ENTERED) return true;
    if (entrant && entrant->entry == MEADOW__ENTRY__ENTRY_REMOVED)
        return game_fail(error, "removed", "The organiser of %s has removed you from it.",
                         tournament->facts->name);
    bool is_back =
        entrant && entrant->took_part && tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING);
    if (!is_back && !(takes_entries(tournament, error) && has_space(tournament, !entrant, error)))
        return false;
    if (!entrant) {
        index = (uint16_t)entrant_count(tournament);
        entrant = buffer_extend(&tournament->entrants, sizeof *entrant);
        *entrant = (struct entrant){.account = person->account, .bot = person->bot};
        memcpy(entrant->name, person->name, sizeof entrant->name);
        followers_note_entrant(tournament, index);
    }
    tournament->facts->entrants += !entrant->took_part;
    entrant->took_part = true;
    entrant->entry = MEADOW__ENTRY__ENTRY_ENTERED;
    tournament_changed(core, tournament, (struct changed_rows){.entrants = {index, 1}});
    return true;
}

void entry_end(struct core *core, struct tournament *tournament, uint16_t index,
               Meadow__Entry entry) {
    struct entrant *entrant = entrant_at(tournament, index);
    if (entrant->entry == entry || entrant->entry == MEADOW__ENTRY__ENTRY_REMOVED) return;
    struct changed_rows changed = {.entrants = {index, 1}};
    entrant->entry = entry;
    if (tournament_is_in(tournament, MEADOW__PHASE__PHASE_WAITING) && entrant->took_part) {
        entrant->took_part = false;
        tournament->facts->entrants--;
    }
    if (entry == MEADOW__ENTRY__ENTRY_REMOVED)
        changed.acts = tournament_add_act(
            core, tournament, (struct act){.kind = MEADOW__ACT__KIND__REMOVED, .subject = index});
    tournament_changed(core, tournament, changed);
    const struct pairing *pairing = tournament_pairing_of(tournament, index);
    struct room *room = pairing ? pairing_room_in_play(core, tournament, pairing) : NULL;
    if (room) match_forfeit(core, room, &room->seats[pairing->second == index], "forfeit");
}

void entries_bar(struct core *core, int64_t account, bool erased) {
    for (struct tournament *tournament = core->tournaments->by_key; tournament;
         tournament = tournament->hh.next) {
        bool organises = tournament->organiser.account == account;
        if (organises && erased)
            snprintf(tournament->organiser.name, TEXT_NAME_SIZE, ADMIN_ERASED_NAME);
        if (organises && !tournament_is_in(tournament, MEADOW__PHASE__PHASE_OVER))
            rounds_stop(core, tournament, STOPPED_WITHOUT_ORGANISER);
        uint16_t index = tournament_entrant_of(tournament, account);
        if (index == NO_ENTRANT) continue;
        if (erased)
            snprintf(entrant_at(tournament, index)->name, TEXT_NAME_SIZE, ADMIN_ERASED_NAME);
        if (!tournament_is_in(tournament, MEADOW__PHASE__PHASE_OVER))
            entry_end(core, tournament, index, MEADOW__ENTRY__ENTRY_LEFT);
    }
}

/* It may also decide a pairing whose room is lost, so that nothing can hold a tournament up. */
bool result_correct(struct core *core, struct tournament *tournament, uint32_t number,
                    Meadow__Outcome outcome, struct game_error *error) {
    if (!outcome_is_final(outcome))
        return game_fail(error, "bad_option", "A result is 1-0, 0-1, a draw or 0-0.");
    struct pairing *pairing =
        number && number <= pairing_count(tournament) ? pairing_at(tournament, number - 1) : NULL;
    if (!pairing || pairing->second == NO_ENTRANT)
        return game_fail(error, "no_such_record", "%s has no game %u.", tournament->facts->name,
                         number);
    if (pairing_room_in_play(core, tournament, pairing))
        return game_fail(error, "not_over", "Game %u is still in play.", number);
    if (pairing->outcome == outcome) return true;
    if (act_count(tournament) >= TOURNAMENT_MAX_CORRECTIONS)
        return game_fail(error, "not_allowed",
                         "A tournament takes at most %d corrections and removals.",
                         TOURNAMENT_MAX_CORRECTIONS);
    tournament->open_pairings -= pairing->outcome == MEADOW__OUTCOME__OUTCOME_OPEN;
    pairing->outcome = outcome;
    pairing->corrected = true;
    struct act act = {
        .kind = MEADOW__ACT__KIND__CORRECTED, .subject = number - 1, .outcome = outcome};
    tournament_changed(core, tournament,
                       (struct changed_rows){.pairings = {number - 1, 1},
                                             .acts = tournament_add_act(core, tournament, act)});
    rounds_go_on(core, tournament);
    return true;
}
