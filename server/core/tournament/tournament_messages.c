#include "tournament_messages.h"

#include <stdio.h>

enum { PAGE_ITEMS = 250, ACT_TEXT_SIZE = 160 };

static char *room_name(const struct tournament *tournament, const struct pairing *pairing,
                       struct arena *arena) {
    char *name = arena_take(arena, TEXT_ROOM_SIZE);
    if (pairing->outcome == MEADOW__OUTCOME__OUTCOME_OPEN)
        pairing_room_name(tournament, pairing, name);
    return name;
}

Meadow__Tournament *describe_tournament(const struct tournament *tournament, uint16_t reader,
                                        struct arena *arena) {
    Meadow__Tournament *described = arena_take(arena, sizeof *described);
    *described = *tournament->facts;
    described->organiser = (char *)tournament->organiser.name;
    described->playing = tournament->open_pairings + (uint32_t)planned_count(tournament);
    if (reader == NO_ENTRANT) return described;
    described->entry = entrant_at(tournament, reader)->entry;
    if (described->entry != MEADOW__ENTRY__ENTRY_ENTERED ||
        !tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING))
        return described;
    const struct pairing *pairing = tournament_pairing_of(tournament, reader);
    described->bye = pairing ? pairing->second == NO_ENTRANT : !planned_count(tournament);
    if (pairing) described->room = room_name(tournament, pairing, arena);
    return described;
}

static void fill_place(Meadow__Place *out, const struct tournament *tournament,
                       const struct place *place) {
    struct entrant *entrant = entrant_at(tournament, place->entrant);
    out->rank = place->rank;
    out->name = entrant->name;
    out->bot = entrant->bot;
    out->entrant = place->entrant + 1U;
    out->entry = entrant->entry;
    out->points = place->half_points / 2.0;
    out->tiebreak = place->tiebreak_quarters / 4.0;
    out->games = place->games;
    out->wins = place->wins;
    out->draws = place->draws;
    out->forfeits = place->forfeits;
    out->byes = place->byes;
}

static void fill_pairing(Meadow__Pairing *out, const struct tournament *tournament, size_t index,
                         struct arena *arena) {
    struct pairing *pairing = pairing_at(tournament, index);
    out->number = (uint32_t)index + 1;
    out->round = pairing->round;
    out->first = pairing->first + 1U;
    out->second = pairing->second == NO_ENTRANT ? 0 : pairing->second + 1U;
    out->outcome = pairing->outcome;
    out->reason = pairing->reason;
    out->corrected = pairing->corrected;
    out->game_id = arena_take(arena, ID_TEXT_SIZE);
    if (pairing->game_id) id_format(pairing->game_id, out->game_id);
    out->room = room_name(tournament, pairing, arena);
}

static void word_correction(const struct tournament *tournament, const struct act *act,
                            char text[ACT_TEXT_SIZE]) {
    static const char *const scores[] = {[MEADOW__OUTCOME__OUTCOME_FIRST_WON] = "1-0",
                                         [MEADOW__OUTCOME__OUTCOME_SECOND_WON] = "0-1",
                                         [MEADOW__OUTCOME__OUTCOME_DRAWN] = "a draw",
                                         [MEADOW__OUTCOME__OUTCOME_NEITHER] = "0-0"};
    const struct pairing *pairing = pairing_at(tournament, act->subject);
    snprintf(text, ACT_TEXT_SIZE, "%s corrected game %u, %s against %s, to %s.",
             tournament->organiser.name, act->subject + 1,
             entrant_at(tournament, pairing->first)->name,
             entrant_at(tournament, pairing->second)->name, scores[act->outcome]);
}

static void fill_act(Meadow__Act *out, const struct tournament *tournament, size_t index,
                     struct arena *arena) {
    const struct act *act = act_at(tournament, index);
    const char *organiser = tournament->organiser.name;
    out->kind = act->kind;
    out->done_unix = act->unix_s;
    out->message = arena_take(arena, ACT_TEXT_SIZE);
    if (act->kind <= MEADOW__ACT__KIND__CORRECTED) out->subject = act->subject + 1;
    if (act->kind == MEADOW__ACT__KIND__REMOVED)
        snprintf(out->message, ACT_TEXT_SIZE, "%s removed %s.", organiser,
                 entrant_at(tournament, act->subject)->name);
    else if (act->kind == MEADOW__ACT__KIND__CORRECTED)
        word_correction(tournament, act, out->message);
    else if (act->kind == MEADOW__ACT__KIND__CANCELLED)
        snprintf(out->message, ACT_TEXT_SIZE, "%s cancelled the tournament.", organiser);
    else if (act->subject == STOPPED_WITHOUT_ORGANISER)
        out->message = "The tournament stopped, because its organiser was banned or erased.";
    else
        out->message = "The tournament stopped, because the server no longer hosts its game.";
}

Meadow__TournamentPage *describe_tournament_page(struct tournament *tournament, uint16_t reader,
                                                 Meadow__GetTournament__Part part, size_t skip,
                                                 struct arena *arena) {
    Meadow__TournamentPage *page = arena_message(arena, &meadow__tournament_page__descriptor);
    page->tournament = describe_tournament(tournament, reader, arena);
    size_t total = part == MEADOW__GET_TOURNAMENT__PART__PLACES     ? entrant_count(tournament)
                   : part == MEADOW__GET_TOURNAMENT__PART__PAIRINGS ? pairing_count(tournament)
                                                                    : act_count(tournament);
    size_t first = earlier(skip, total), end = earlier(first + PAGE_ITEMS, total);
    page->next = end < total ? (uint32_t)end : 0;
    if (part == MEADOW__GET_TOURNAMENT__PART__PLACES) {
        const struct place *places = tournament_places(tournament);
        page->places = arena_messages(arena, &meadow__place__descriptor, end - first);
        for (size_t i = first; i < end; i++)
            if (entrant_at(tournament, places[i].entrant)->took_part)
                fill_place(page->places[page->n_places++], tournament, &places[i]);
    } else if (part == MEADOW__GET_TOURNAMENT__PART__PAIRINGS) {
        page->pairings = arena_messages(arena, &meadow__pairing__descriptor, end - first);
        for (size_t i = first; i < end; i++)
            fill_pairing(page->pairings[page->n_pairings++], tournament, i, arena);
    } else {
        page->acts = arena_messages(arena, &meadow__act__descriptor, end - first);
        for (size_t i = first; i < end; i++)
            fill_act(page->acts[page->n_acts++], tournament, i, arena);
    }
    return page;
}
