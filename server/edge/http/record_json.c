#include "record_json.h"

#include "json.h"
#include "mirror_message.h"
#include "mirror_output.h"

#include <stdio.h>
#include <string.h>

static bool has_clocks(const Meadow__GameRecord *record) {
    return record->clock && record->clock->base_ms;
}

/* What the player had left after their last move up to `ply`, or at the end what the room showed.
 * Of that, a record from 0.1.0 tells only who ran out. */
static uint32_t clock_ms_at(const Meadow__GameRecord *record, size_t player, size_t ply) {
    const Meadow__History *history = record->history;
    const Meadow__Result *result = record->result;
    if (!history || ply == history->n_moves) {
        if (player < record->n_clocks_ms) return record->clocks_ms[player];
        if (!strcmp(result->reason, "timeout") && result->winner != player + 1) return 0;
    }
    while (history && ply--)
        if (ply < history->n_clocks_ms && ply < history->n_movers &&
            history->movers[ply] == player + 1)
            return history->clocks_ms[ply];
    return record->clock->base_ms;
}

static json_t *clocks_json(const Meadow__GameRecord *record, size_t ply) {
    if (!has_clocks(record)) return json_null();
    json_t *clocks = json_array();
    for (size_t i = 0; i < record->n_players; i++)
        json_array_append_new(clocks, json_integer(clock_ms_at(record, i, ply)));
    return clocks;
}

static json_t *result_json(const Meadow__GameRecord *record) {
    const Meadow__Result *result = record->result;
    bool won = result->winner && result->winner <= record->n_players;
    json_t *json =
        json_pack("{s:s?, s:s}", "winner", won ? record->players[result->winner - 1]->name : NULL,
                  "reason", result->reason);
    if (record->script) mirror_set_ranks_json(json, result);
    return json;
}

/* A record keeps the rating from before the game, and a room shows the one after it. */
static json_t *participant_json(const Meadow__GameRecord *record, size_t index) {
    const Meadow__Player *player = record->players[index];
    bool clock_is_known = has_clocks(record) && (record->history || index < record->n_clocks_ms);
    size_t plies = record->history ? record->history->n_moves : 0;
    return json_of_participant(&(struct participant){
        .name = player->name,
        .bot = player->bot,
        .score = player->score,
        .clock_ms = clock_is_known ? (int64_t)clock_ms_at(record, index, plies) : -1,
        .rating = player->rating + (uint32_t)player->rating_change,
        .rating_change = player->rating_change,
        .forfeit = player->forfeit});
}

json_t *json_of_listed_game(const Meadow__GameRecord *record) {
    const struct game *game = game_find(record->game, strlen(record->game), NULL);
    const char *title = record->script ? record->script->title : game ? game->title : record->game;
    json_t *names = json_array(), *scores = json_array(), *participants = json_array();
    for (size_t i = 0; i < record->n_players; i++) {
        json_array_append_new(names, json_string(record->players[i]->name));
        json_array_append_new(scores, json_integer(record->players[i]->score));
        json_array_append_new(participants, participant_json(record, i));
    }
    return json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:b, s:I}", "game_id",
                     record->game_id, "game", record->game, "title", title, "room", record->room,
                     "players", names, "scores", scores, "participants", participants, "result",
                     result_json(record), "clock",
                     message_json((const ProtobufCMessage *)record->clock), "rated", record->rated,
                     "ended_unix", (json_int_t)record->ended_unix);
}

/* The room as the game left it, so that a record is worded just as a live game is. */
static bool mirror_record(struct mirror *mirror, const Meadow__GameRecord *record,
                          struct game_error *error) {
    if (record->script) {
        Meadow__Frame last = MEADOW__FRAME__INIT;
        last.ply = record->plies;
        mirror_board_start(&mirror->board, &mirror_unknown_game, &(struct game_options){0});
        mirror->given = scripted_state_of_frame(record, &last);
    } else if (!mirror_board_load(&mirror->board, record->game, record->options, record->n_options,
                                  record->history, error)) {
        return false;
    }
    mirror->phase = MEADOW__PHASE__PHASE_OVER;
    mirror->turn = MIRROR_NO_SEAT;
    mirror->winner = (int)record->result->winner - 1;
    snprintf(mirror->reason, sizeof mirror->reason, "%s", record->result->reason);
    mirror->seat_count = mirror->player_count = (int)record->n_players;
    for (int i = 0; i < mirror->player_count; i++) {
        mirror->seats[i].player = i;
        snprintf(mirror->players[i].name, TEXT_NAME_SIZE, "%s", record->players[i]->name);
    }
    return true;
}

static json_t *seats_json(const Meadow__GameRecord *record) {
    json_t *seats = json_array();
    for (size_t i = 0; i < record->n_players; i++) {
        const Meadow__Player *player = record->players[i];
        json_array_append_new(seats, json_pack("{s:s, s:b, s:I, s:i}", "name", player->name, "bot",
                                               player->bot, "rating", (json_int_t)player->rating,
                                               "rating_change", player->rating_change));
    }
    return seats;
}

static bool names_only_its_players(const Meadow__GameRecord *record) {
    const Meadow__History *history = record->history;
    for (size_t i = 0; history && i < history->n_movers; i++)
        if (history->movers[i] > record->n_players) return false;
    return record->n_players <= MIRROR_MAX_PLAYERS && record->result->winner <= record->n_players;
}

json_t *json_of_record(const Meadow__GameRecord *record, struct game_error *error) {
    static const char *const kept[] = {"options", "player_labels", "ply",      "status",
                                       "hidden",  "seed",          "seed_hash"};
    struct mirror mirror = {0};
    *error = (struct game_error){"damaged", "That game's record is damaged."};
    if (!names_only_its_players(record) || !mirror_record(&mirror, record, error)) return NULL;
    json_auto_t *room = json_of_room(&mirror, 0);
    json_t *game = json_of_listed_game(record);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        json_object_set(game, kept[i], json_object_get(room, kept[i]));
    if (!record->script) json_object_set(game, "board", json_object_get(room, "board"));
    json_object_set_new(game, "seats", seats_json(record));
    json_object_set_new(game, "tournament",
                        json_pack("s?", *record->tournament ? record->tournament : NULL));
    json_add_history(game, &mirror, 0);
    mirror_free(&mirror);
    return game;
}

json_t *json_of_position(const Meadow__GameRecord *record, const struct record_replay *replay,
                         size_t ply) {
    const struct game *game = replay->game;
    const struct game_state *state = &replay->states[ply];
    char board[GAME_COMPACT_SIZE], move[GAME_MOVE_SIZE] = "";
    game->compact(state, board);
    if (ply && state->last != GAME_TICK) game_format_move(game, state->last, move);
    json_t *scores = json_array();
    for (size_t i = 0; i < record->n_players; i++)
        json_array_append_new(scores, json_integer(state->scores[i]));
    return json_pack("{s:i, s:s, s:s?, s:o, s:o, s:o}", "ply", state->ply, "board", board, "last",
                     *move ? move : NULL, "scores", scores, "clocks_ms", clocks_json(record, ply),
                     "grid", json_of_grid(game, state));
}

json_t *json_of_frame(const Meadow__GameRecord *record, const Meadow__Frame *frame) {
    const Meadow__History *history = record->history;
    Meadow__GameRecord outline = *record;
    outline.history = NULL; /* Or each frame would copy all the moves before it. */
    struct mirror mirror = {.given = scripted_state_of_frame(&outline, frame)};
    json_t *acting = json_array();
    for (size_t i = 0; i < frame->n_acting; i++)
        if (frame->acting[i] - 1 < record->n_players)
            json_array_append_new(acting, json_string(record->players[frame->acting[i] - 1]->name));
    bool moved = history && frame->ply - 1 < history->n_moves;
    json_t *position = json_pack("{s:I, s:s?, s:n, s:o, s:o, s:o}", "ply", (json_int_t)frame->ply,
                                 "last", moved ? history->moves[frame->ply - 1] : NULL, "scores",
                                 "clocks_ms", clocks_json(record, frame->ply), "acting", acting,
                                 "log", json_of_log(&mirror, 0));
    mirror_set_view_json(position, mirror.given);
    mirror_free(&mirror);
    return position;
}
