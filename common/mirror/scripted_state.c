#include "scripted_state.h"

#include "mirror_message.h"
#include "text.h"
#include "view_text.h"

#include <stdlib.h>
#include <string.h>

enum { VIEW_TEXT_BYTES = 64 * 1024 };

#define APPEND(list, count, value)                                                                 \
    ((list) = reallocate((list), ((count) + 1) * sizeof(value)), (list)[(count)++] = (value))

static char *clean_copy(const char *text, size_t max_bytes) {
    size_t length = strlen(text), size = (length < max_bytes ? length : max_bytes) + 1;
    return text_clean(allocate(size), size, text, length);
}

static void add_line(Meadow__State *state, const Meadow__LogLine *line) {
    void *copy = message_clean_copy(&line->base);
    APPEND(state->log, state->n_log, copy);
}

/* Drops old lines, to make way for as many as are `coming`. */
static void trim_log(Meadow__State *state, size_t coming) {
    size_t dropped = 0;
    for (; dropped < state->n_log && state->n_log - dropped + coming > SCRIPTED_LOG_LINES;
         dropped++)
        meadow__log_line__free_unpacked(state->log[dropped], NULL);
    state->n_log -= dropped;
    if (dropped) memmove(state->log, state->log + dropped, state->n_log * sizeof(void *));
}

/* All of a ply's lines come together, so the last ply that has any shows where the new ones start.
 */
static size_t merge_logs(Meadow__State *copy, const Meadow__State *state,
                         const Meadow__State *former) {
    bool goes_on = former && strcmp(former->game_id, copy->game_id) == 0;
    for (size_t i = 0; goes_on && i < former->n_log && former->log[i]->ply <= state->ply; i++)
        add_line(copy, former->log[i]);
    size_t first = 0;
    while (copy->n_log && first < state->n_log &&
           state->log[first]->ply <= copy->log[copy->n_log - 1]->ply)
        first++;
    trim_log(copy, state->n_log - first);
    for (size_t i = first; i < state->n_log; i++) add_line(copy, state->log[i]);
    return state->n_log - first;
}

static bool leads_to(const Meadow__History *history, uint32_t ply) {
    return history && history->n_movers == history->n_moves &&
           history->first_ply + history->n_moves == ply;
}

Meadow__State *scripted_state_copy(const Meadow__State *state, const Meadow__State *former,
                                   size_t *new_lines) {
    Meadow__History none = MEADOW__HISTORY__INIT;
    none.first_ply = state->ply;
    Meadow__State kept = *state;
    kept.board = "";
    kept.n_log = 0;
    if (!leads_to(state->history, state->ply)) kept.history = &none;
    Meadow__State *copy = message_clean_copy(&kept.base);
    *new_lines = merge_logs(copy, state, former);
    return copy;
}

static void take_legal(Meadow__State *state, char *const *legal, size_t count) {
    for (size_t i = 0; i < state->n_legal; i++) free(state->legal[i]);
    free(state->legal);
    state->legal = count ? allocate(count * sizeof *legal) : NULL;
    state->n_legal = count;
    for (size_t i = 0; i < count; i++) state->legal[i] = clean_copy(legal[i], VIEW_MAX_MOVE_BYTES);
}

static void take_view(Meadow__State *state, ProtobufCBinaryData view) {
    free(state->view.data);
    state->view.len = view.len;
    state->view.data = view.len ? memcpy(reallocate(NULL, view.len), view.data, view.len) : NULL;
}

void scripted_state_advance(Meadow__State *state, const Meadow__Moved *moved) {
    Meadow__History *history = state->history;
    char *move = clean_copy(moved->move, VIEW_MAX_MOVE_BYTES);
    APPEND(history->moves, history->n_moves, move);
    APPEND(history->movers, history->n_movers, moved->mover);
    state->ply = moved->ply;
    take_legal(state, moved->legal, moved->n_legal);
    take_view(state, moved->view);
    trim_log(state, moved->n_log);
    for (size_t i = 0; i < moved->n_log; i++) add_line(state, moved->log[i]);
    if (moved->result && !state->result) state->result = message_clean_copy(&moved->result->base);
}

Meadow__View *scripted_state_view(const Meadow__State *state, struct arena *arena) {
    return state->view.len ? view_read(arena, state->view.data, state->view.len) : NULL;
}

struct view_seats scripted_state_names(const Meadow__State *state) {
    struct view_seats seats = {0};
    for (; seats.count < state->n_players && seats.count < VIEW_MAX_SEATS; seats.count++)
        seats.names[seats.count] = state->players[seats.count]->name;
    return seats;
}

void scripted_state_print_view(struct buffer *out, const Meadow__State *state) {
    struct arena arena = {0};
    struct view_seats names = scripted_state_names(state);
    const Meadow__View *view = scripted_state_view(state, &arena);
    if (view)
        view_print(out, view, &names, VIEW_TEXT_BYTES);
    else
        buffer_print(out, "%s",
                     state->view.len ? "This version cannot read the game's view.\n" : "");
    arena_free(&arena);
}

void scripted_state_print_line(struct buffer *out, const Meadow__State *state, size_t line) {
    struct view_seats names = scripted_state_names(state);
    view_print_named(out, state->log[line]->text, &names);
}

Meadow__State *scripted_state_of_frame(const Meadow__GameRecord *record,
                                       const Meadow__Frame *frame) {
    Meadow__State state = MEADOW__STATE__INIT;
    Meadow__History history = MEADOW__HISTORY__INIT;
    const Meadow__History *whole = record->history;
    if (whole && frame->ply > whole->first_ply && whole->n_movers == whole->n_moves &&
        frame->ply - whole->first_ply <= whole->n_moves) {
        history.first_ply = frame->ply == record->plies ? whole->first_ply : frame->ply - 1;
        history.n_moves = history.n_movers = frame->ply - history.first_ply;
        history.moves = whole->moves + (history.first_ply - whole->first_ply);
        history.movers = whole->movers + (history.first_ply - whole->first_ply);
    }
    state.room = record->room;
    state.game = record->game;
    state.game_id = record->game_id;
    state.script = record->script;
    state.n_options = record->n_options;
    state.options = record->options;
    state.n_players = record->n_players;
    state.players = record->players;
    state.history = &history;
    state.result = frame->ply == record->plies ? record->result : NULL;
    state.ply = frame->ply;
    state.view = frame->view;
    state.n_log = frame->n_log;
    state.log = frame->log;
    size_t new_lines = 0;
    return scripted_state_copy(&state, NULL, &new_lines);
}
