#include "tournament_json.h"

#include "buffer.h"
#include "mirror_message.h"

#define WORD(words, value) ((size_t)(value) < COUNT_OF(words) ? (words)[value] : NULL)

static const char *or_null(const char *text) {
    return *text ? text : NULL;
}

json_t *json_of_tournament(const Meadow__Tournament *tournament) {
    static const char *const phases[] = {"waiting", "playing", "over"};
    json_t *options = json_object();
    for (size_t i = 0; i < tournament->n_options; i++)
        json_object_set_new(options, tournament->options[i]->name,
                            json_string(tournament->options[i]->value));
    return json_pack("{s:s, s:s, s:s, s:s?, s:i, s:i, s:i, s:s, s:o, s:o, s:b, s:b, s:b}", "name",
                     tournament->name, "game", tournament->game, "format", tournament->format,
                     "phase", WORD(phases, tournament->phase), "round", (int)tournament->round,
                     "rounds", (int)tournament->rounds, "entrants", (int)tournament->entrants,
                     "organiser", tournament->organiser, "options", options, "clock",
                     message_json((const ProtobufCMessage *)tournament->clock), "rated",
                     tournament->rated, "private", *tournament->secret != '\0', "cancelled",
                     tournament->cancelled);
}

json_t *json_of_place(const Meadow__Place *place) {
    static const char *const entries[] = {NULL, "entered", "left", "removed"};
    json_t *object = message_json(&place->base);
    json_object_update_new(object,
                           json_pack("{s:s?, s:f, s:f}", "entry", WORD(entries, place->entry),
                                     "points", place->points, "tiebreak", place->tiebreak));
    return object;
}

json_t *json_of_pairing(const Meadow__Pairing *pairing) {
    static const char *const outcomes[] = {NULL, "first_won", "second_won", "drawn", "neither"};
    return json_pack(
        "{s:i, s:i, s:i, s:o, s:s?, s:s?, s:b, s:s?, s:s?}", "number", (int)pairing->number,
        "round", (int)pairing->round, "first_entrant", (int)pairing->first, "second_entrant",
        pairing->second ? json_integer(pairing->second) : json_null(), "outcome",
        WORD(outcomes, pairing->outcome), "reason", or_null(pairing->reason), "corrected",
        pairing->corrected, "game_id", or_null(pairing->game_id), "room", or_null(pairing->room));
}

json_t *json_of_act(const Meadow__Act *act) {
    static const char *const kinds[] = {"removed", "corrected", "cancelled", "stopped"};
    return json_pack("{s:s?, s:I, s:s}", "kind", WORD(kinds, act->kind), "done_unix",
                     (json_int_t)act->done_unix, "message", act->message);
}
