#include "board.h"

#include "ai.h"
#include "games.h"
#include "mirror_message.h"
#include "random.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)MEADOW_COLOUR_WHITE == (int)GAME_WHITE &&
                   (int)MEADOW_NOBODY == (int)GAME_NO_PLAYER &&
                   (int)MEADOW_MARK_SCORED == (int)GAME_MARK_SCORED,
               "meadow.h repeats these values");

struct board_texts {
    char text[GAME_TEXT_SIZE], compact[GAME_COMPACT_SIZE];
    char options[GAME_MAX_OPTIONS][GAME_COMPACT_SIZE];
};

struct board_legal {
    size_t count;
    game_move moves[GAME_MAX_LEGAL];
    char texts[GAME_MAX_LEGAL][GAME_MOVE_SIZE];
};

struct board_grid {
    struct game_grid grid;
    char moves[GAME_MAX_CELLS][GAME_MOVE_SIZE];
};

/* What a board without rules shows instead. NULL for any other. */
static const Meadow__State *served(const meadow_board *board) {
    return mirror_has_rules(board->game) ? NULL : board->given;
}

meadow_board *lib_board_own(const struct mirror_board *game, const Meadow__State *given) {
    meadow_board *board = allocate(sizeof *board);
    board->game = memcpy(allocate(sizeof *game), game, sizeof *game);
    board->given = given ? message_copy(&given->base) : NULL;
    return board;
}

void lib_board_changed(meadow_board *board) {
    free(board->texts);
    free(board->legal);
    free(board->grid);
    free(board->history);
    buffer_free(&board->given_text);
    arena_free(&board->arena);
    *board = (meadow_board){.game = board->game, .given = board->given};
}

meadow_board *meadow_board_new(const meadow_setup *setup) {
    struct mirror_board game;
    mirror_board_start(&game, setup->game, &setup->options);
    return lib_board_own(&game, NULL);
}

meadow_board *meadow_board_copy(const meadow_board *board, uint32_t ply) {
    if (ply >= meadow_board_ply(board)) return lib_board_own(board->game, board->given);
    if (served(board)) {
        Meadow__State earlier = *served(board);
        earlier.ply = ply;
        earlier.board = "";
        earlier.n_legal = earlier.n_log = earlier.view.len = 0;
        return lib_board_own(board->game, &earlier);
    }
    meadow_board *copy = lib_board_own(board->game, board->given);
    struct mirror_board *game = copy->game;
    struct game_error unused;
    game_start(game->game, &game->options, &game->state);
    for (uint32_t i = 0; i < ply; i++)
        game_play(game->game, &game->state, game->movers[i], game->moves[i], &unused);
    return copy;
}

void meadow_board_free(meadow_board *board) {
    if (!board) return;
    lib_board_changed(board);
    if (board->given) meadow__state__free_unpacked(board->given, NULL);
    free(board->game);
    free(board);
}

bool meadow_board_play(meadow_board *board, int player, const char *move,
                       char error[MEADOW_ERROR_SIZE]) {
    struct game_error refusal;
    if (!mirror_board_play(board->game, move, (uint32_t)player + 1, &refusal))
        return lib_fail(error, "%s", refusal.message);
    lib_board_changed(board);
    return true;
}

const meadow_game *meadow_board_game(const meadow_board *board) {
    return lib_game_handle(board->game->game);
}

bool meadow_board_has_rules(const meadow_board *board) {
    return mirror_has_rules(board->game);
}

static const struct board_texts *texts_of(const meadow_board *board) {
    if (board->texts) return board->texts;
    const struct mirror_board *game = board->game;
    struct board_texts *texts = allocate(sizeof *texts);
    game->game->text(&game->state, texts->text);
    game->game->compact(&game->state, texts->compact);
    for (size_t i = 0; i < game_option_count(game->game); i++)
        if (!game_option_format(game->game, &game->options, i, texts->options[i]))
            texts->options[i][0] = '\0';
    return ((meadow_board *)board)->texts = texts;
}

const char *meadow_board_option(const meadow_board *board, const char *name) {
    for (size_t i = 0; board->given && i < board->given->n_options; i++)
        if (strcmp(board->given->options[i]->name, name) == 0)
            return board->given->options[i]->value;
    const struct game *game = board->game->game;
    for (size_t i = 0; i < game_option_count(game); i++) {
        const char *value = texts_of(board)->options[i];
        if (strcmp(game->options[i].name, name) == 0 && value[0]) return value;
    }
    return NULL;
}

const char *meadow_board_text(const meadow_board *board) {
    if (!served(board)) return texts_of(board)->text;
    struct buffer *text = &((meadow_board *)board)->given_text;
    if (!text->data && lib_board_is_scripted(board)) scripted_state_print_view(text, board->given);
    if (!text->data) buffer_print(text, "%s\n", board->given->board);
    return (char *)text->data;
}

const char *meadow_board_compact(const meadow_board *board) {
    if (lib_board_is_scripted(board)) return meadow_board_text(board);
    return served(board) ? board->given->board : texts_of(board)->compact;
}

uint32_t meadow_board_ply(const meadow_board *board) {
    return served(board) ? board->given->ply : board->game->state.ply;
}

const char *meadow_board_move(const meadow_board *board, size_t index) {
    size_t ply = meadow_board_ply(board);
    if (index >= ply) return NULL;
    if (served(board)) return mirror_given_move(board->given, index);
    if (!board->history) ((meadow_board *)board)->history = reallocate(NULL, ply * GAME_MOVE_SIZE);
    return mirror_move_at(board->game, board->given, index, board->history[index]);
}

int meadow_board_mover(const meadow_board *board, size_t index) {
    if (index >= meadow_board_ply(board)) return MEADOW_NOBODY;
    return mirror_mover_at(board->game, board->given, index);
}

static struct board_legal *legal_of(const meadow_board *board) {
    if (board->legal) return board->legal;
    struct board_legal *legal = reallocate(NULL, sizeof *legal);
    legal->count = game_legal(board->game->game, &board->game->state, legal->moves);
    return ((meadow_board *)board)->legal = legal;
}

size_t meadow_board_legal_count(const meadow_board *board) {
    return served(board) ? board->given->n_legal : legal_of(board)->count;
}

const char *meadow_board_legal(const meadow_board *board, size_t index) {
    if (index >= meadow_board_legal_count(board)) return NULL;
    if (served(board)) return board->given->legal[index];
    struct board_legal *legal = legal_of(board);
    game_format_move(board->game->game, legal->moves[index], legal->texts[index]);
    return legal->texts[index];
}

int meadow_board_turn(const meadow_board *board) {
    const struct game_state *state = &board->game->state;
    if (state->reason || state->ticking || board->game->game->open_seats) return MEADOW_NOBODY;
    return state->turn;
}

int meadow_board_score(const meadow_board *board, int player) {
    return player >= 0 && player < GAME_MAX_PLAYERS ? board->game->state.scores[player] : 0;
}

const char *meadow_board_reason(const meadow_board *board) {
    return board->game->state.reason;
}

int meadow_board_winner(const meadow_board *board) {
    return board->game->state.winner;
}

const char *meadow_board_suggest(const meadow_board *board, const char *level, uint64_t seed) {
    size_t count = meadow_board_legal_count(board);
    enum ai_level strength;
    if (count == 0 || !ai_level_parse(level, strlen(level), &strength)) return NULL;
    if (served(board)) return meadow_board_legal(board, random_below(&seed, (uint32_t)count));
    const struct board_legal *legal = legal_of(board);
    int turn = meadow_board_turn(board);
    game_move move = ai_choose(board->game->game, &board->game->state,
                               turn == MEADOW_NOBODY ? 0 : turn, strength, seed, NULL, NULL);
    size_t index = 0;
    while (index < legal->count && legal->moves[index] != move) index++;
    return meadow_board_legal(board, index);
}

const char *meadow_board_mistake(const meadow_board *board, size_t index) {
    if (index >= board->game->state.ply) return NULL;
    meadow_board *before = meadow_board_copy(board, (uint32_t)index);
    meadow_board *after = meadow_board_copy(board, (uint32_t)index + 1);
    const char *mistake = ai_mistake(board->game->game, &before->game->state, &after->game->state);
    meadow_board_free(before);
    meadow_board_free(after);
    return mistake;
}

static const struct game_grid *grid_of(const meadow_board *board) {
    if (!board->grid) {
        ((meadow_board *)board)->grid = allocate(sizeof *board->grid);
        game_grid(board->game->game, &board->game->state, &board->grid->grid);
    }
    return &board->grid->grid;
}

int meadow_board_row_count(const meadow_board *board) {
    return grid_of(board)->rows;
}

int meadow_board_column_count(const meadow_board *board) {
    return grid_of(board)->columns;
}

const char *meadow_board_row_labels(const meadow_board *board) {
    return grid_of(board)->row_labels;
}

const char *meadow_board_column_labels(const meadow_board *board) {
    return grid_of(board)->column_labels;
}

static const struct game_cell *cell_at(const meadow_board *board, int row, int column) {
    static const struct game_cell outside = {.glyph = ' ', .move = -1};
    const struct game_grid *grid = grid_of(board);
    if (row < 0 || row >= grid->rows || column < 0 || column >= grid->columns) return &outside;
    return &grid->cells[row * grid->columns + column];
}

char meadow_cell_glyph(const meadow_board *board, int row, int column) {
    return cell_at(board, row, column)->glyph;
}

enum meadow_colour meadow_cell_colour(const meadow_board *board, int row, int column) {
    return (enum meadow_colour)cell_at(board, row, column)->colour;
}

unsigned meadow_cell_marks(const meadow_board *board, int row, int column) {
    const struct game_cell *cell = cell_at(board, row, column);
    return cell->marks | (cell->empty ? MEADOW_MARK_EMPTY : 0U);
}

const char *meadow_cell_label(const meadow_board *board, int row, int column) {
    const char *label = cell_at(board, row, column)->label;
    return label ? label : "";
}

const char *meadow_cell_move(const meadow_board *board, int row, int column) {
    const struct game_cell *cell = cell_at(board, row, column);
    if (cell->move < 0) return NULL;
    char *text = board->grid->moves[cell - board->grid->grid.cells];
    game_format_move(board->game->game, (game_move)cell->move, text);
    return text;
}

bool meadow_board_box(const meadow_board *board, size_t index, int *top, int *left, int *bottom,
                      int *right) {
    const struct game_grid *grid = grid_of(board);
    if (index >= grid->box_count) return false;
    *top = grid->boxes[index].top;
    *left = grid->boxes[index].left;
    *bottom = grid->boxes[index].bottom;
    *right = grid->boxes[index].right;
    return true;
}
