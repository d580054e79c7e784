#include "questions.h"

#include "json.h"
#include "mirror_message.h"
#include "player_text.h"
#include "record_json.h"

static const struct request *request_of(const struct lookup *lookup) {
    return &lookup->exchange->request;
}

ProtobufCBinaryData question_bytes(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static ProtobufCBinaryData argument(const struct lookup *lookup, const char *name) {
    return question_bytes(request_argument(request_of(lookup), name));
}

bool question_read_from(const struct lookup *lookup, uint32_t *first) {
    const char *text = request_argument(request_of(lookup), "from");
    *first = 0;
    return !*text || text_parse_number(text, INT32_MAX, first);
}

bool refuse_bad_paging(struct lookup *lookup) {
    static const struct failure bad_limit = {400, "bad_limit",
                                             "The limit is a whole number from 1 to 100."},
                                bad_start = {400, "bad_cursor", "?from= takes a whole number."};
    const struct failure *failure = NULL;
    if (!question_read_from(lookup, &(uint32_t){0})) failure = &bad_start;
    if (!request_limit(request_of(lookup), &(uint32_t){0})) failure = &bad_limit;
    if (failure) exchange_fail(lookup->exchange, failure);
    return failure;
}

bool ask_to_watch(struct lookup *lookup) {
    Meadow__Watch request = MEADOW__WATCH__INIT;
    request.room = question_bytes(lookup->subject);
    request.secret = question_bytes(request_secret(request_of(lookup)));
    return !lookup->found.entered && lookup_ask(lookup, MEADOW__REQUEST__KIND_WATCH, &request);
}

/* ---- Lists */

Meadow__Page question_page(const struct lookup *lookup) {
    Meadow__Page page = MEADOW__PAGE__INIT;
    page.cursor = argument(lookup, "cursor");
    request_limit(request_of(lookup), &page.limit);
    return page;
}

void answer_page(struct lookup *lookup, const char *next, struct json_list list) {
    lookup->writer =
        (struct json_writer){json_pack("{s:s?}", "next", *next ? next : NULL), .lists = {list}};
}

bool ask_for_rooms(struct lookup *lookup) {
    Meadow__Page page = question_page(lookup);
    Meadow__ListRooms request = MEADOW__LIST_ROOMS__INIT;
    request.page = &page;
    request.with_states = request_flag(request_of(lookup), "states");
    return !lookup->found.rooms && lookup_ask(lookup, MEADOW__REQUEST__KIND_LIST_ROOMS, &request);
}

static json_t *room_at(const struct findings *found, size_t index) {
    return json_of_summary(found->rooms->rooms[index]);
}

void answer_rooms(struct lookup *lookup) {
    const Meadow__RoomList *list = lookup->found.rooms;
    answer_page(lookup, list->next, (struct json_list){"rooms", room_at, .end = list->n_rooms});
}

bool ask_for_leaderboard(struct lookup *lookup) {
    Meadow__Page page = question_page(lookup);
    Meadow__GetLeaderboard request = MEADOW__GET_LEADERBOARD__INIT;
    request.page = &page;
    request.game = question_bytes(lookup->subject);
    return !lookup->found.leaderboard &&
           lookup_ask(lookup, MEADOW__REQUEST__KIND_GET_LEADERBOARD, &request);
}

static json_t *standing_at(const struct findings *found, size_t index) {
    return message_json(&found->leaderboard->standings[index]->base);
}

void answer_leaderboard(struct lookup *lookup) {
    const Meadow__Leaderboard *board = lookup->found.leaderboard;
    answer_page(lookup, board->next,
                (struct json_list){"standings", standing_at, .end = board->n_standings});
}

bool ask_for_games(struct lookup *lookup) {
    Meadow__Page page = question_page(lookup);
    Meadow__ListGames request = MEADOW__LIST_GAMES__INIT;
    request.page = &page;
    request.name = *lookup->subject ? question_bytes(lookup->subject) : argument(lookup, "player");
    request.game = argument(lookup, "game");
    return !lookup->found.games && lookup_ask(lookup, MEADOW__REQUEST__KIND_LIST_GAMES, &request);
}

static json_t *game_at_index(const struct findings *found, size_t index) {
    return json_of_listed_game(found->games->games[index]);
}

void answer_games(struct lookup *lookup) {
    const Meadow__GameList *list = lookup->found.games;
    answer_page(lookup, list->next,
                (struct json_list){"games", game_at_index, .end = list->n_games});
}

/* ---- A player */

bool ask_for_player(struct lookup *lookup) {
    if (lookup->found.profile) return ask_for_games(lookup);
    Meadow__GetProfile request = MEADOW__GET_PROFILE__INIT;
    request.name = question_bytes(lookup->subject);
    return lookup_ask(lookup, MEADOW__REQUEST__KIND_GET_PROFILE, &request);
}

void answer_player_json(struct lookup *lookup) {
    answer_games(lookup);
    json_object_update_new(lookup->writer.fields, message_json(&lookup->found.profile->base));
}

void answer_player_text(struct lookup *lookup) {
    struct buffer text = {0};
    player_text(&text, lookup->found.profile, lookup->found.games);
    exchange_answer(lookup->exchange, 200, RESPONSE_TEXT, text.data, text.size);
    buffer_free(&text);
}

/* ---- A finished game */

bool ask_for_record(struct lookup *lookup) {
    const Meadow__GameRecord *record = lookup->found.record;
    Meadow__GetGame request = MEADOW__GET_GAME__INIT;
    request.game_id = question_bytes(lookup->subject);
    request.secret = question_bytes(request_secret(request_of(lookup)));
    request.first_ply = record ? record_next_page(record) : 0;
    return (!record || request.first_ply) &&
           lookup_ask(lookup, MEADOW__REQUEST__KIND_GET_GAME, &request);
}

void answer_record_text(struct lookup *lookup) {
    const char *text = record_format(&lookup->found.arena, lookup->found.record);
    exchange_answer(lookup->exchange, 200, RESPONSE_TEXT, text, strlen(text));
}

static bool wants_states(const struct lookup *lookup) {
    return request_flag(request_of(lookup), "states");
}

/* It names no player, so the views are the spectators'. */
bool ask_for_replay(struct lookup *lookup) {
    if (ask_for_record(lookup)) return true;
    Meadow__GetReplay request = MEADOW__GET_REPLAY__INIT;
    request.game_id = question_bytes(lookup->subject);
    request.secret = question_bytes(request_secret(request_of(lookup)));
    question_read_from(lookup, &request.first_ply);
    const Meadow__GameRecord *record = lookup->found.record;
    return record->script && wants_states(lookup) && request.first_ply <= record->plies &&
           !lookup->found.replay && lookup_ask(lookup, MEADOW__REQUEST__KIND_GET_REPLAY, &request);
}

static json_t *position_at(const struct findings *found, size_t ply) {
    return json_of_position(found->record, found->positions, ply);
}

static json_t *frame_at(const struct findings *found, size_t index) {
    return json_of_frame(found->record, found->replay->frames[index]);
}

static void add_states(struct lookup *lookup) {
    const struct findings *found = &lookup->found;
    struct json_list *list = &lookup->writer.lists[0];
    uint32_t first_ply;
    question_read_from(lookup, &first_ply);
    list->name = "states";
    list->item = found->positions ? position_at : frame_at;
    if (found->positions) list->next = first_ply;
    if (found->positions) list->end = found->positions->plies + 1;
    if (found->replay) list->end = found->replay->n_frames;
    size_t next_ply = first_ply + list->end;
    bool more = found->replay && list->end && next_ply <= found->replay->plies;
    json_object_set_new(lookup->writer.fields, "next_from",
                        more ? json_integer((json_int_t)next_ply) : json_null());
}

void answer_replay(struct lookup *lookup) {
    struct findings *found = &lookup->found;
    struct game_error error;
    if (!found->record->script)
        found->positions = arena_take(&found->arena, sizeof *found->positions);
    if (!found->positions || record_replay(found->record, found->positions, &error))
        lookup->writer.fields = json_of_record(found->record, &error);
    if (!lookup->writer.fields)
        exchange_fail(lookup->exchange, &(struct failure){500, "damaged", error.message});
    else if (wants_states(lookup))
        add_states(lookup);
}
