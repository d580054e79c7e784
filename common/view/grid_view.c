#include "grid_view.h"

#include "view.pb-c.h"

#include <assert.h>

static_assert((int)GAME_WHITE == (int)MEADOW__VIEW_COLOUR__VIEW_COLOUR_WHITE,
              "a game's colours are the first of a view's");

static char *letter_text(char letter, struct arena *arena) {
    return arena_text(arena, (char[]){letter, '\0'});
}

static char *move_text(const struct game *game, game_move move, struct arena *arena) {
    char *text = arena_take(arena, GAME_MOVE_SIZE);
    game_format_move(game, move, text);
    return text;
}

static size_t list_labels(const char *letters, size_t count, struct arena *arena, char ***labels) {
    if (!letters) return 0;
    *labels = arena_take(arena, count * sizeof **labels);
    for (size_t i = 0; i < count; i++) (*labels)[i] = letter_text(letters[i], arena);
    return count;
}

static void fill_item(Meadow__ViewItem *item, const struct game *game, const struct game_cell *cell,
                      struct arena *arena) {
    if (cell->glyph == ' ') return;
    item->text = letter_text(cell->glyph, arena);
    item->colour = (Meadow__ViewColour)cell->colour;
    if (!cell->empty && !game->open_seats) item->shape = MEADOW__VIEW_SHAPE__VIEW_SHAPE_DISC;
    item->mark = cell->marks & GAME_MARK_LAST      ? MEADOW__VIEW_MARK__VIEW_MARK_LAST
                 : cell->marks & GAME_MARK_SCORED  ? MEADOW__VIEW_MARK__VIEW_MARK_SCORED
                 : cell->marks & GAME_MARK_REMOVED ? MEADOW__VIEW_MARK__VIEW_MARK_REMOVED
                                                   : MEADOW__VIEW_MARK__VIEW_MARK_NONE;
    if (cell->label) item->label = (char *)cell->label;
    if (cell->move >= 0) item->pick = move_text(game, (game_move)cell->move, arena);
}

static Meadow__ViewGrid *describe_grid(const struct game *game, const struct game_state *state,
                                       struct arena *arena) {
    struct game_grid cells;
    game_grid(game, state, &cells);
    Meadow__ViewGrid *grid = arena_message(arena, &meadow__view_grid__descriptor);
    grid->n_row_labels = list_labels(cells.row_labels, cells.rows, arena, &grid->row_labels);
    grid->n_column_labels =
        list_labels(cells.column_labels, cells.columns, arena, &grid->column_labels);
    grid->n_rows = cells.rows;
    grid->rows = arena_messages(arena, &meadow__view_row__descriptor, cells.rows);
    const struct game_cell *cell = cells.cells;
    for (size_t i = 0; i < cells.rows; i++) {
        Meadow__ViewRow *row = grid->rows[i];
        row->items = arena_messages(arena, &meadow__view_item__descriptor, cells.columns);
        while (row->n_items < cells.columns)
            fill_item(row->items[row->n_items++], game, cell++, arena);
    }
    return grid;
}

/* The moves that no cell makes. */
static Meadow__ViewRow *describe_named_moves(const struct game *game,
                                             const struct game_state *state, struct arena *arena) {
    game_move legal[GAME_MAX_LEGAL];
    size_t count = game->name_move ? game_legal(game, state, legal) : 0;
    Meadow__ViewRow *row = arena_message(arena, &meadow__view_row__descriptor);
    row->items = arena_messages(arena, &meadow__view_item__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = game->name_move(legal[i]);
        if (!name) continue;
        row->items[row->n_items]->text = (char *)name;
        row->items[row->n_items++]->pick = move_text(game, legal[i], arena);
    }
    return row;
}

struct bytes grid_view_encode(const struct game *game, const struct game_state *state,
                              struct arena *arena) {
    Meadow__View view = MEADOW__VIEW__INIT;
    view.blocks = arena_messages(arena, &meadow__view_block__descriptor, 2);
    view.blocks[0]->kind_case = MEADOW__VIEW_BLOCK__KIND_GRID;
    view.blocks[0]->grid = describe_grid(game, state, arena);
    view.blocks[1]->kind_case = MEADOW__VIEW_BLOCK__KIND_ROW;
    view.blocks[1]->row = describe_named_moves(game, state, arena);
    view.n_blocks = view.blocks[1]->row->n_items ? 2 : 1;
    double scores[GAME_MAX_PLAYERS];
    view.scores = scores;
    for (; !game->open_seats && view.n_scores < game->max_players; view.n_scores++)
        scores[view.n_scores] = state->scores[view.n_scores];
    return arena_encode(arena, &view.base);
}
