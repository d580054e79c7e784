#include "tournament_questions.h"

#include "json.h"
#include "questions.h"
#include "tournament_json.h"
#include "tournament_text.h"

enum { MAX_PAIRINGS = 1000 };

static const char *secret_of(const struct lookup *lookup) {
    return request_secret(&lookup->exchange->request);
}

/* Returns false once the part is whole. */
static bool ask_for_part(struct lookup *lookup, Meadow__GetTournament__Part part, uint32_t first) {
    struct tournament_findings *found = &lookup->found.tournament;
    uint32_t next = found->parts[part] ? found->parts[part]->next : first;
    if (found->parts[part] && !next) return false;
    Meadow__TournamentRef ref = MEADOW__TOURNAMENT_REF__INIT;
    ref.name = question_bytes(lookup->subject);
    ref.secret = question_bytes(secret_of(lookup));
    Meadow__GetTournament request = MEADOW__GET_TOURNAMENT__INIT;
    request.tournament = &ref;
    request.part = found->asked = part;
    request.skip = next;
    return lookup_ask(lookup, MEADOW__REQUEST__KIND_GET_TOURNAMENT, &request);
}

bool ask_for_standings(struct lookup *lookup) {
    return ask_for_part(lookup, MEADOW__GET_TOURNAMENT__PART__PLACES, 0) ||
           ask_for_part(lookup, MEADOW__GET_TOURNAMENT__PART__ACTS, 0);
}

static Meadow__TournamentPage *places_of(const struct findings *found) {
    return found->tournament.parts[MEADOW__GET_TOURNAMENT__PART__PLACES];
}

static Meadow__TournamentPage *pairings_of(const struct findings *found) {
    return found->tournament.parts[MEADOW__GET_TOURNAMENT__PART__PAIRINGS];
}

static Meadow__TournamentPage *acts_of(const struct findings *found) {
    return found->tournament.parts[MEADOW__GET_TOURNAMENT__PART__ACTS];
}

static bool ask_for_pairings(struct lookup *lookup) {
    const Meadow__TournamentPage *page = pairings_of(&lookup->found);
    uint32_t first;
    question_read_from(lookup, &first);
    return (!page || page->n_pairings < MAX_PAIRINGS) &&
           ask_for_part(lookup, MEADOW__GET_TOURNAMENT__PART__PAIRINGS, first);
}

static bool ask_for_board(struct lookup *lookup) {
    const Meadow__TournamentPage *page = pairings_of(&lookup->found);
    size_t passed = 0, asked = lookup->found.state_count;
    for (size_t i = 0; i < page->n_pairings && asked < FINDINGS_MAX_STATES; i++)
        if (*page->pairings[i]->room && passed++ == asked)
            return lookup_ask_for_state(lookup, page->pairings[i]->room, secret_of(lookup));
    return false;
}

/* Pairings come first, so that the places name every entrant whom they number. */
bool ask_for_tournament(struct lookup *lookup) {
    return ask_for_pairings(lookup) || ask_for_standings(lookup) ||
           (request_flag(&lookup->exchange->request, "states") && ask_for_board(lookup));
}

void answer_standings_text(struct lookup *lookup) {
    struct buffer text = {0};
    tournament_text(&text, places_of(&lookup->found), acts_of(&lookup->found));
    exchange_answer(lookup->exchange, 200, RESPONSE_TEXT, text.data, text.size);
    buffer_free(&text);
}

static json_t *place_at(const struct findings *found, size_t index) {
    return json_of_place(places_of(found)->places[index]);
}

static json_t *pairing_at(const struct findings *found, size_t index) {
    return json_of_pairing(pairings_of(found)->pairings[index]);
}

static json_t *act_at(const struct findings *found, size_t index) {
    return json_of_act(acts_of(found)->acts[index]);
}

static json_t *board_at(const struct findings *found, size_t index) {
    return json_of_state(found->states[index]);
}

void answer_tournament_json(struct lookup *lookup) {
    const struct findings *found = &lookup->found;
    const Meadow__TournamentPage *pairings = pairings_of(found);
    json_t *fields = json_of_tournament(pairings->tournament);
    json_object_update_new(fields,
                           json_pack("{s:i, s:o}", "earlier_pairings",
                                     (int)pairings->tournament->earlier_pairings, "next_from",
                                     pairings->next ? json_integer(pairings->next) : json_null()));
    lookup->writer = (struct json_writer){
        fields, .lists = {{"places", place_at, .end = places_of(found)->n_places},
                          {"pairings", pairing_at, .end = pairings->n_pairings},
                          {"acts", act_at, .end = acts_of(found)->n_acts},
                          {"states", board_at, .end = found->state_count}}};
}

bool ask_for_tournaments(struct lookup *lookup) {
    Meadow__Page page = question_page(lookup);
    return !lookup->found.tournaments &&
           lookup_ask(lookup, MEADOW__REQUEST__KIND_LIST_TOURNAMENTS, &page);
}

static json_t *tournament_at(const struct findings *found, size_t index) {
    return json_of_tournament(found->tournaments->tournaments[index]);
}

void answer_tournaments(struct lookup *lookup) {
    const Meadow__TournamentList *list = lookup->found.tournaments;
    answer_page(lookup, list->next,
                (struct json_list){"tournaments", tournament_at, .end = list->n_tournaments});
}
