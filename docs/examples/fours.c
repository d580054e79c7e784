/* Fours: drop tokens into columns, and make a line of four. A move is a column. */
#include "game.h"

#include <assert.h>
#include <stdio.h>

enum { ROWS = 6, COLUMNS = 7, CELLS = ROWS * COLUMNS, LINE = 4 };
static_assert((int)CELLS <= GAME_RULES_BYTES, "the position must fit");

static const char glyphs[] = ".XO";

/* The position is a byte for each cell, from the top left: 0 if empty, or else 1 + the player. */
static int token_at(const struct game_state *state, int row, int column) {
    bool inside = row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
    return inside ? state->rules[row * COLUMNS + column] : 0;
}

/* ROWS if the column is empty. */
static int top_row(const struct game_state *state, int column) {
    int row = 0;
    while (row < ROWS && !token_at(state, row, column)) row++;
    return row;
}

static int longest_line(const struct game_state *state, int row, int column) {
    static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int token = token_at(state, row, column), longest = 0;
    for (int i = 0; i < 4; i++) {
        int down = steps[i][0], across = steps[i][1], ahead = 1, behind = 1;
        while (token_at(state, row + ahead * down, column + ahead * across) == token) ahead++;
        while (token_at(state, row - behind * down, column - behind * across) == token) behind++;
        if (ahead + behind - 1 > longest) longest = ahead + behind - 1;
    }
    return longest;
}

static void start(struct game_state *state, const struct game_options *options) {
    (void)state; /* All zeroes is the empty board, with X to move. */
    (void)options;
}

static bool check(const struct game_state *state, game_move move, struct game_error *error) {
    if (move >= COLUMNS) return game_fail(error, "bad_move", "The columns are 1 to %d", COLUMNS);
    return !token_at(state, 0, move) || game_fail(error, "occupied", "Column %d is full", move + 1);
}

static size_t legal(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]) {
    size_t count = 0;
    for (int column = 0; column < COLUMNS; column++)
        if (!token_at(state, 0, column)) moves[count++] = (game_move)column;
    return count;
}

/* A player's score is their longest line, which gives the bots something to aim for. */
static void apply(struct game_state *state, int player, game_move move) {
    int row = top_row(state, move) - 1;
    state->rules[row * COLUMNS + move] = (unsigned char)(1 + player);
    int length = longest_line(state, row, move);
    if (length > state->scores[player]) state->scores[player] = (int16_t)length;
    state->turn = (int8_t)(1 - player);
    if (length >= LINE) {
        state->reason = "line";
        state->winner = (int8_t)player;
    } else if (state->ply == CELLS) {
        state->reason = "full";
    }
}

static bool parse_move(const char *text, size_t length, game_move *move) {
    if (length != 1 || *text < '1' || *text >= '1' + COLUMNS) return false;
    *move = (game_move)(*text - '1');
    return true;
}

static void format_move(game_move move, char text[GAME_MOVE_SIZE]) {
    snprintf(text, GAME_MOVE_SIZE, "%d", move + 1);
}

static void compact(const struct game_state *state, char text[GAME_COMPACT_SIZE]) {
    for (int cell = 0; cell < CELLS; cell++) text[cell] = (char)('0' + state->rules[cell]);
    text[CELLS] = '\0';
}

static void board_text(const struct game_state *state, char text[GAME_TEXT_SIZE]) {
    for (int cell = 0; cell < CELLS; cell++) {
        *text++ = glyphs[state->rules[cell]];
        *text++ = cell % COLUMNS == COLUMNS - 1 ? '\n' : ' ';
    }
    snprintf(text, GAME_TEXT_SIZE - 2 * CELLS, "1 2 3 4 5 6 7\n");
}

static void describe(const struct game_state *state, struct game_grid *grid) {
    static const char *const labels[] = {"empty", "X", "O"};
    static const uint8_t colours[] = {GAME_PLAIN, GAME_RED, GAME_YELLOW};
    grid->rows = ROWS;
    grid->columns = COLUMNS;
    grid->column_labels = "1234567";
    for (int cell = 0; cell < CELLS; cell++) {
        int token = state->rules[cell];
        grid->cells[cell] = (struct game_cell){.glyph = glyphs[token],
                                               .colour = colours[token],
                                               .empty = !token,
                                               .move = (int16_t)(cell % COLUMNS),
                                               .label = labels[token]};
    }
    if (state->ply)
        grid->cells[top_row(state, state->last) * COLUMNS + state->last].marks = GAME_MARK_LAST;
}

const struct game fours_game = {
    .name = "fours",
    .title = "Fours",
    .rules = "X moves first. Take turns to drop a token into a column that has room.\n"
             "Four of yours in a row, column or diagonal win. A full board is a draw.\n",
    .move_help = "Type a column, from 1 to 7.",
    .min_players = 2,
    .max_players = 2,
    .max_plies = CELLS,
    .player_labels = {"X", "O"},
    .start = start,
    .legal = legal,
    .check = check,
    .apply = apply,
    .parse_move = parse_move,
    .format_move = format_move,
    .compact = compact,
    .text = board_text,
    .grid = describe,
};
