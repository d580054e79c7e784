/* The board of a Lua game, which is a view and a log, with the players' names filled in. */
#include "board.h"

static void fill_names(struct arena *arena, char **text, const struct view_seats *names) {
    struct buffer named = {0};
    view_print_named(&named, *text, names);
    *text = arena_text(arena, (char *)named.data);
    buffer_free(&named);
}

static void fill_row(struct arena *arena, Meadow__ViewRow *row, const struct view_seats *names) {
    for (size_t i = 0; i < row->n_items; i++) {
        fill_names(arena, &row->items[i]->text, names);
        fill_names(arena, &row->items[i]->label, names);
    }
}

static void fill_block(struct arena *arena, Meadow__ViewBlock *block,
                       const struct view_seats *names) {
    fill_names(arena, &block->title, names);
    if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_TEXT) fill_names(arena, &block->text, names);
    if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW) fill_row(arena, block->row, names);
    if (block->kind_case != MEADOW__VIEW_BLOCK__KIND_GRID) return;
    Meadow__ViewGrid *grid = block->grid;
    for (size_t i = 0; i < grid->n_rows; i++) fill_row(arena, grid->rows[i], names);
    for (size_t i = 0; i < grid->n_row_labels; i++) fill_names(arena, &grid->row_labels[i], names);
    for (size_t i = 0; i < grid->n_column_labels; i++)
        fill_names(arena, &grid->column_labels[i], names);
}

const Meadow__View *lib_board_view(const meadow_board *board) {
    if (board->view || !lib_board_is_scripted(board)) return board->view;
    struct arena *arena = &((meadow_board *)board)->arena;
    struct view_seats names = scripted_state_names(board->given);
    Meadow__View *view = scripted_state_view(board->given, arena);
    if (!view) view = arena_message(arena, &meadow__view__descriptor);
    for (size_t i = 0; i < view->n_blocks; i++) fill_block(arena, view->blocks[i], &names);
    return ((meadow_board *)board)->view = view;
}

const meadow_data *meadow_board_view(const meadow_board *board) {
    return (const meadow_data *)lib_board_view(board);
}

size_t meadow_board_log_count(const meadow_board *board) {
    return lib_board_is_scripted(board) ? board->given->n_log : 0;
}

const meadow_data *meadow_board_log(const meadow_board *board, size_t index) {
    size_t count = meadow_board_log_count(board);
    if (index >= count) return NULL;
    struct arena *arena = &((meadow_board *)board)->arena;
    if (!board->log) ((meadow_board *)board)->log = arena_take(arena, count * sizeof *board->log);
    Meadow__LogLine *line = &board->log[index];
    if (!line->text) {
        struct view_seats names = scripted_state_names(board->given);
        *line = *board->given->log[index];
        fill_names(arena, &line->text, &names);
    }
    return (const meadow_data *)line;
}
