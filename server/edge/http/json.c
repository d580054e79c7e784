#include "json.h"

#include "mirror_message.h"
#include "mirror_output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool look_alike(const struct game_cell *one, const struct game_cell *other) {
    return one->glyph == other->glyph && one->colour == other->colour &&
           one->empty == other->empty && one->label == other->label;
}

static json_t *kind_json(const struct game_cell *cell) {
    static const char *const colours[] = {"plain",  "red",     "blue", "green",
                                          "yellow", "magenta", "white"};
    return json_pack("{s:s#, s:s, s:s, s:b}", "glyph", &cell->glyph, 1, "label",
                     cell->label ? cell->label : "", "colour",
                     colours[cell->colour < COUNT_OF(colours) ? cell->colour : GAME_PLAIN], "empty",
                     cell->empty);
}

static json_t *marked_cells(const struct game_grid *grid, enum game_mark mark) {
    json_t *cells = json_array();
    for (int i = 0; i < grid->rows * grid->columns; i++)
        if (grid->cells[i].marks & mark) json_array_append_new(cells, json_integer(i));
    return cells;
}

/* Each distinct look is given once in `kinds`, and `cells` holds indexes into that. */
static json_t *grid_json(const struct game *game, const struct game_state *state) {
    struct game_grid grid;
    game_grid(game, state, &grid);
    json_t *kinds = json_array(), *cells = json_array(), *boxes = json_array();
    const struct game_cell *seen[GAME_MAX_CELLS];
    size_t seen_count = 0;
    for (int i = 0; i < grid.rows * grid.columns; i++) {
        size_t kind = 0;
        while (kind < seen_count && !look_alike(seen[kind], &grid.cells[i])) kind++;
        if (kind == seen_count) {
            seen[seen_count++] = &grid.cells[i];
            json_array_append_new(kinds, kind_json(&grid.cells[i]));
        }
        json_array_append_new(cells, json_integer((json_int_t)kind));
    }
    for (const struct game_box *box = grid.boxes; box < grid.boxes + grid.box_count; box++)
        json_array_append_new(boxes,
                              json_pack("[iiii]", box->top, box->left, box->bottom, box->right));
    return json_pack("{s:i, s:i, s:s?, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}", "rows", grid.rows,
                     "columns", grid.columns, "row_labels", grid.row_labels, "column_labels",
                     grid.column_labels, "kinds", kinds, "cells", cells, "last",
                     marked_cells(&grid, GAME_MARK_LAST), "removed",
                     marked_cells(&grid, GAME_MARK_REMOVED), "scored",
                     marked_cells(&grid, GAME_MARK_SCORED), "boxes", boxes);
}

/* As `legal` spells it, or null for a round that the server played. */
static json_t *move_json(const struct game *game, game_move move) {
    char text[GAME_MOVE_SIZE];
    game_format_move(game, move, text);
    return move == GAME_TICK ? json_null() : json_string(text);
}

static void add_history(json_t *object, const struct mirror *mirror) {
    const struct mirror_board *board = &mirror->board;
    const struct game *game = board->game;
    json_t *moves = json_array(), *movers = json_array(), *names = json_object();
    for (size_t ply = 0; ply < board->state.ply; ply++) {
        int mover = (int)board->movers[ply];
        bool tick = mover == GAME_NO_PLAYER;
        json_t *move = move_json(game, board->moves[ply]);
        const char *name = !tick && game->name_move ? game->name_move(board->moves[ply]) : NULL;
        if (name) json_object_set_new(names, json_string_value(move), json_string(name));
        json_array_append_new(moves, move);
        json_array_append_new(movers,
                              tick ? json_null() : json_string(mirror->players[mover].name));
    }
    json_object_set_new(object, "moves", moves);
    json_object_set_new(object, "movers", movers);
    json_object_set_new(object, "move_names", names);
}

static void add_status(json_t *object, const struct mirror *mirror) {
    char *status = mirror_status(mirror);
    json_object_set_new(object, "title", json_string(mirror->board.game->title));
    json_object_set_new(object, "status", json_string(status));
    free(status);
}

static json_t *label_json(const struct game *game, int player) {
    const char *label = player == GAME_NO_PLAYER ? NULL : game->player_labels[player];
    return label ? json_string(label) : json_null();
}

json_t *json_of_room(const struct mirror *mirror, uint64_t elapsed_ms) {
    const struct game *game = mirror->board.game;
    json_t *room = mirror_json(mirror, elapsed_ms, MIRROR_NO_SEAT, NULL), *labels = json_array();
    for (int seat = 0; seat < mirror->seat_count; seat++)
        json_array_append_new(labels, label_json(game, mirror->seats[seat].player));
    json_object_set_new(room, "player_labels", labels);
    json_object_set_new(room, "open_seats", json_integer(game->max_players - mirror->seat_count));
    add_status(room, mirror);
    add_history(room, mirror);
    json_object_set_new(room, "grid", grid_json(game, &mirror->board.state));
    return room;
}

static json_t *clock_json(const Meadow__Clock *clock) {
    return clock ? message_json(&clock->base) : json_null();
}

json_t *json_of_summary(const Meadow__RoomSummary *summary) {
    json_t *room = mirror_summary_json(summary);
    struct mirror mirror = {0};
    if (summary->state && mirror_apply_state(&mirror, summary->state, NULL) == MIRROR_APPLIED)
        json_object_set_new(room, "state", json_of_room(&mirror, 0));
    mirror_free(&mirror);
    return room;
}

/* The room as the game left it, so that a record is worded just as a live game is. */
static bool mirror_record(struct mirror *mirror, const Meadow__GameRecord *record,
                          struct game_error *error) {
    if (!mirror_board_load(&mirror->board, record->game, record->options, record->n_options,
                           record->history, error))
        return false;
    mirror->phase = MEADOW__PHASE__PHASE_OVER;
    mirror->turn = MIRROR_NO_SEAT;
    mirror->winner = (int)record->result->winner - 1;
    snprintf(mirror->reason, sizeof mirror->reason, "%s", record->result->reason);
    snprintf(mirror->room, sizeof mirror->room, "%s", record->room);
    snprintf(mirror->game_id, sizeof mirror->game_id, "%s", record->game_id);
    mirror->seat_count = mirror->player_count = (int)record->n_players;
    for (int i = 0; i < mirror->player_count; i++) {
        const Meadow__Player *player = record->players[i];
        mirror->seats[i] = (struct mirror_seat){.bot = player->bot,
                                                .player = i,
                                                .rating = player->rating,
                                                .rating_change = player->rating_change};
        snprintf(mirror->seats[i].name, TEXT_NAME_SIZE, "%s", player->name);
        snprintf(mirror->players[i].name, TEXT_NAME_SIZE, "%s", player->name);
        mirror->players[i].score = player->score;
    }
    return true;
}

/* What the player had left after their last move, up to `ply`. */
static uint32_t clock_ms_at(const Meadow__GameRecord *record, size_t player, size_t ply) {
    const Meadow__History *history = record->history;
    while (ply--)
        if (ply < history->n_clocks_ms && history->movers[ply] == player + 1)
            return history->clocks_ms[ply];
    return record->clock->base_ms;
}

json_t *json_of_position(const Meadow__GameRecord *record, const struct record_replay *replay,
                         size_t ply) {
    const struct game *game = replay->game;
    const struct game_state *state = &replay->states[ply];
    char board[GAME_COMPACT_SIZE];
    game->compact(state, board);
    bool has_clocks = record->clock && record->clock->base_ms;
    json_t *scores = json_array(), *clocks = has_clocks ? json_array() : json_null();
    for (size_t i = 0; i < record->n_players; i++) {
        json_array_append_new(scores, json_integer(state->scores[i]));
        if (has_clocks) json_array_append_new(clocks, json_integer(clock_ms_at(record, i, ply)));
    }
    return json_pack("{s:i, s:s, s:o, s:o, s:o, s:o}", "ply", state->ply, "board", board, "last",
                     state->ply ? move_json(game, state->last) : json_null(), "scores", scores,
                     "clocks_ms", clocks, "grid", grid_json(game, state));
}

static json_t *finished_seat_json(const Meadow__Player *player) {
    return json_pack("{s:s, s:b, s:I, s:i}", "name", player->name, "bot", player->bot, "rating",
                     (json_int_t)player->rating, "rating_change", player->rating_change);
}

/* Leaves out what only a live room has. */
static json_t *finished_json(const struct mirror *mirror, const Meadow__GameRecord *record) {
    static const char *const kept[] = {"game_id", "game",          "title",  "room",   "options",
                                       "players", "player_labels", "scores", "ply",    "moves",
                                       "movers",  "move_names",    "board",  "result", "status"};
    json_t *room = json_of_room(mirror, 0), *game = json_object(), *seats = json_array();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        json_object_set(game, kept[i], json_object_get(room, kept[i]));
    json_decref(room);
    for (size_t i = 0; i < record->n_players; i++)
        json_array_append_new(seats, finished_seat_json(record->players[i]));
    json_object_set_new(game, "seats", seats);
    json_object_set_new(game, "clock", clock_json(record->clock));
    json_object_set_new(game, "rated", json_boolean(record->rated));
    json_object_set_new(game, "ended_unix", json_integer(record->ended_unix));
    return game;
}

json_t *json_of_record(const Meadow__GameRecord *record, struct game_error *error) {
    struct mirror mirror = {0};
    return mirror_record(&mirror, record, error) ? finished_json(&mirror, record) : NULL;
}

json_t *json_of_chat(const Meadow__Chat *chat) {
    return json_pack("{s:s, s:s, s:s, s:b}", "type", "chat", "from", chat->from, "text", chat->text,
                     "spectator", chat->spectator);
}

json_t *json_of_notice(const Meadow__Notice *notice) {
    return json_pack("{s:s, s:s, s:s}", "type", "notice", "code", notice->code, "message",
                     notice->message);
}

json_t *json_of_left(const Meadow__Left *left) {
    const Meadow__Error *reason = left->reason;
    return json_pack("{s:s, s:s, s:s, s:s, s:s?}", "type", "left", "room", left->room, "code",
                     reason ? reason->code : "", "message", reason ? reason->message : "",
                     "moved_to", *left->moved_to ? left->moved_to : NULL);
}

json_t *json_of_games(void) {
    json_t *games = json_array();
    for (size_t i = 0; i < game_count(); i++) {
        const struct game *game = game_at(i);
        json_array_append_new(games, json_pack("{s:s, s:s, s:s, s:b}", "game", game->name, "title",
                                               game->title, "rules", game->rules, "contest",
                                               !game->open_seats));
    }
    return games;
}
