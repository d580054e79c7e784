#include "json.h"

#include "mirror_message.h"
#include "mirror_output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A stream sends the whole state at each move, so that must not grow with a long game. */
enum { LATEST_MOVES = GAME_MAX_PLIES, LATEST_LOG_LINES = 50 };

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
json_t *json_of_grid(const struct game *game, const struct game_state *state) {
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

/* A move is as `legal` spells it, or null for a round that the server played. */
void json_add_history(json_t *object, const struct mirror *mirror, size_t first_ply) {
    const struct mirror_board *board = &mirror->board;
    json_t *moves = json_array(), *movers = json_array(), *names = json_object();
    for (size_t ply = first_ply; ply < mirror_ply(mirror); ply++) {
        char buffer[GAME_MOVE_SIZE];
        int mover = mirror_mover_at(board, mirror->given, ply);
        const char *move =
            mover == GAME_NO_PLAYER ? NULL : mirror_move_at(board, mirror->given, ply, buffer);
        const char *name =
            move && board->game->name_move ? board->game->name_move(board->moves[ply]) : NULL;
        if (name) json_object_set_new(names, move, json_string(name));
        json_array_append_new(moves, json_pack("s?", move));
        json_array_append_new(movers,
                              move ? json_string(mirror->players[mover].name) : json_null());
    }
    json_object_set_new(object, "first_ply", json_integer((json_int_t)first_ply));
    json_object_set_new(object, "moves", moves);
    json_object_set_new(object, "movers", movers);
    json_object_set_new(object, "move_names", names);
}

json_t *json_of_log(const struct mirror *mirror, size_t first_line) {
    json_t *lines = json_array();
    for (size_t line = first_line; line < mirror->given->n_log; line++)
        json_array_append_new(lines, mirror_log_json(mirror, line));
    return lines;
}

json_t *json_of_participant(const struct participant *who) {
    return json_pack("{s:s, s:b, s:i, s:o, s:I, s:i, s:s?}", "name", who->name, "bot", who->bot,
                     "score", who->score, "clock_ms",
                     who->clock_ms < 0 ? json_null() : json_integer(who->clock_ms), "rating",
                     (json_int_t)who->rating, "rating_change", who->rating_change, "forfeit",
                     *who->forfeit ? who->forfeit : NULL);
}

static json_t *participants_json(const struct mirror *mirror, uint64_t elapsed_ms) {
    json_t *participants = json_array();
    for (int i = 0; i < mirror->player_count; i++) {
        struct participant who = {
            .name = mirror->players[i].name,
            .bot = mirror->players[i].bot,
            .score = mirror->players[i].score,
            .clock_ms = mirror->timed ? (int64_t)mirror_player_clock_ms(mirror, i, elapsed_ms) : -1,
            .forfeit = mirror_forfeit(mirror, i)};
        for (const struct mirror_seat *seat = mirror->seats;
             seat < mirror->seats + mirror->seat_count; seat++)
            if (seat->player == i) {
                who.rating = seat->rating;
                who.rating_change = seat->rating_change;
            }
        json_array_append_new(participants, json_of_participant(&who));
    }
    return participants;
}

static void add_status(json_t *object, const struct mirror *mirror) {
    char *status = mirror_status(mirror);
    json_object_set_new(object, "title", json_string(mirror_game_title(mirror)));
    json_object_set_new(object, "status", json_string(status));
    free(status);
}

static json_t *labels_json(const struct mirror *mirror) {
    json_t *labels = json_array();
    for (int seat = 0; seat < mirror->seat_count; seat++) {
        int player = mirror->seats[seat].player;
        bool labelled = player != GAME_NO_PLAYER && player < GAME_MAX_PLAYERS;
        json_array_append_new(
            labels, json_pack("s?", labelled ? mirror->board.game->player_labels[player] : NULL));
    }
    return labels;
}

static size_t start_of_latest(size_t count, size_t most) {
    return count > most ? count - most : 0;
}

json_t *json_of_room(const struct mirror *mirror, uint64_t elapsed_ms) {
    const struct game *game = mirror->board.game;
    const Meadow__State *given = mirror->given;
    json_t *room = mirror_json(mirror, elapsed_ms, MIRROR_NO_SEAT, NULL);
    int seats = given ? mirror->seats_wanted : game->max_players;
    bool closed = given && mirror->phase == MEADOW__PHASE__PHASE_PLAYING;
    json_object_update_new(room, json_pack("{s:o, s:o, s:i, s:i, s:s?}", "player_labels",
                                           labels_json(mirror), "participants",
                                           participants_json(mirror, elapsed_ms), "open_seats",
                                           closed ? 0 : seats - mirror->seat_count, "seats_wanted",
                                           mirror->seats_wanted, "challenged",
                                           *mirror->challenged ? mirror->challenged : NULL));
    json_object_set_new(room, "tournament",
                        json_pack("s?", *mirror->tournament ? mirror->tournament : NULL));
    add_status(room, mirror);
    size_t first_ply = start_of_latest(mirror_ply(mirror), LATEST_MOVES);
    if (given && first_ply < given->history->first_ply) first_ply = given->history->first_ply;
    json_add_history(room, mirror, first_ply);
    if (given)
        json_object_set_new(room, "log",
                            json_of_log(mirror, start_of_latest(given->n_log, LATEST_LOG_LINES)));
    else
        json_object_set_new(room, "grid", json_of_grid(game, &mirror->board.state));
    return room;
}

json_t *json_of_state(const Meadow__State *state) {
    struct mirror mirror = {0};
    bool applied = state && mirror_apply_state(&mirror, state, NULL) == MIRROR_APPLIED;
    json_t *room = applied ? json_of_room(&mirror, 0) : NULL;
    mirror_free(&mirror);
    return room;
}

json_t *json_of_summary(const Meadow__RoomSummary *summary) {
    json_t *room = mirror_summary_json(summary), *state = json_of_state(summary->state);
    if (state) json_object_set_new(room, "state", state);
    return room;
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
