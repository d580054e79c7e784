#include "tournament_storage.h"

#include <stdlib.h>

void tournament_free(struct tournament *tournament) {
    arena_free(&tournament->arena);
    buffer_free(&tournament->entrants);
    buffer_free(&tournament->pairings);
    buffer_free(&tournament->acts);
    free(tournament->places);
    free(tournament);
}

static bool entrants_add_up(const struct tournament *tournament) {
    size_t took_part = 0;
    for (size_t i = 0; i < entrant_count(tournament); i++)
        took_part += entrant_at(tournament, i)->took_part;
    return entrant_count(tournament) <= TOURNAMENT_MAX_ENTRANTS &&
           took_part == tournament->facts->entrants &&
           (took_part >= 2 || !tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING));
}

static bool is_pair(const struct tournament *tournament, uint32_t first, uint32_t second) {
    return first < entrant_count(tournament) && first != second &&
           (second < entrant_count(tournament) || second == NO_ENTRANT);
}

static bool pairings_add_up(const struct tournament *tournament) {
    for (size_t i = 0; i < pairing_count(tournament); i++) {
        const struct pairing *pairing = pairing_at(tournament, i);
        bool is_open = pairing->outcome == MEADOW__OUTCOME__OUTCOME_OPEN;
        if (!is_pair(tournament, pairing->first, pairing->second) ||
            (is_open ? pairing->second == NO_ENTRANT : !outcome_is_final(pairing->outcome)))
            return false;
    }
    const uint32_t *planned = tournament->stored->planned;
    for (size_t i = 0; i < planned_count(tournament); i++)
        if (!is_pair(tournament, planned[2 * i], planned[2 * i + 1])) return false;
    return tournament->facts->pairings == pairing_count(tournament);
}

static bool act_adds_up(const struct tournament *tournament, const struct act *act) {
    if (act->kind == MEADOW__ACT__KIND__REMOVED) return act->subject < entrant_count(tournament);
    return act->kind != MEADOW__ACT__KIND__CORRECTED ||
           (act->subject < pairing_count(tournament) && outcome_is_final(act->outcome) &&
            pairing_at(tournament, act->subject)->second != NO_ENTRANT);
}

static bool adds_up(const struct tournament *tournament) {
    if (!tournament->facts || !tournament->facts->clock ||
        tournament->stored->room_key.len != TOURNAMENT_ROOM_KEY_BYTES ||
        !entrants_add_up(tournament) || !pairings_add_up(tournament))
        return false;
    for (size_t i = 0; i < act_count(tournament); i++)
        if (!act_adds_up(tournament, act_at(tournament, i))) return false;
    return true;
}

struct tournament *tournament_decode(const struct op_tournament *loaded) {
    const struct tournament_row *row = &loaded->row;
    struct tournament *tournament = allocate(sizeof *tournament);
    *tournament = (struct tournament){
        .id = row->id, .organiser.account = row->organiser, .news_due_ms = CORE_NEVER};
    text_clean(tournament->key, sizeof tournament->key, row->key, strlen(row->key));
    text_clean(tournament->organiser.name, TEXT_NAME_SIZE, row->organiser_name,
               strlen(row->organiser_name));
    tournament->stored = arena_decode(&tournament->arena, &meadow__stored_tournament__descriptor,
                                      row->record.data, row->record.size);
    tournament->facts = tournament->stored ? tournament->stored->described : NULL;
    buffer_append(&tournament->entrants, loaded->entrants.items,
                  loaded->entrants.count * sizeof(struct entrant));
    buffer_append(&tournament->pairings, loaded->pairings.items,
                  loaded->pairings.count * sizeof(struct pairing));
    buffer_append(&tournament->acts, loaded->acts.items, loaded->acts.count * sizeof(struct act));
    if (!adds_up(tournament)) {
        tournament_free(tournament);
        return NULL;
    }
    for (size_t i = 0; i < pairing_count(tournament); i++)
        tournament->open_pairings +=
            pairing_at(tournament, i)->outcome == MEADOW__OUTCOME__OUTCOME_OPEN;
    return tournament;
}
