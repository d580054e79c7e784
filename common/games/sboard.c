/* SBoard: complete squares to score. A move is row * SBOARD_SIDE + column. */
#include "game.h"
#include "sboard_board.h"

#include <assert.h>

enum { CELLS = SBOARD_SIDE * SBOARD_SIDE, FULL_ROW = (1 << SBOARD_SIDE) - 1, ALL_SQUARES = 285 };
enum { OPTION_TARGET, OPTION_OPENING };

struct __attribute__((may_alias)) sboard {
    uint16_t rows[SBOARD_SIDE];
    uint16_t tokens, target;
};
static_assert(sizeof(struct sboard) <= GAME_RULES_BYTES, "the position must fit");

static const uint16_t *rows_of(const struct game_state *state) {
    return ((const struct sboard *)state->rules)->rows;
}

static void place(struct sboard *sboard, size_t cell) {
    sboard->rows[cell / SBOARD_SIDE] |= (uint16_t)(1U << cell % SBOARD_SIDE);
    sboard->tokens++;
}

static void start(struct game_state *state, const struct game_options *options) {
    struct sboard *sboard = (struct sboard *)state->rules;
    sboard->target = (uint16_t)options->numbers[OPTION_TARGET];
    for (size_t cell = 0; cell < CELLS; cell++)
        if (game_options_has_cell(options, cell)) place(sboard, cell);
}

static size_t legal(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]) {
    size_t count = 0;
    for (int row = 0; row < SBOARD_SIDE; row++)
        for (unsigned empty = rows_of(state)[row] ^ (unsigned)FULL_ROW; empty; empty &= empty - 1)
            moves[count++] = (game_move)(row * SBOARD_SIDE + __builtin_ctz(empty));
    return count;
}

static bool check(const struct game_state *state, game_move move, struct game_error *error) {
    int row = move / SBOARD_SIDE, column = move % SBOARD_SIDE;
    if (move >= CELLS) return game_fail(error, "bad_move", "That cell is not on the board");
    if (sboard_has_token(rows_of(state), row, column))
        return game_fail(error, "occupied", "%d %d already holds a token", row, column);
    return true;
}

static void apply(struct game_state *state, int player, game_move move) {
    struct sboard *sboard = (struct sboard *)state->rules;
    struct sboard_corner opposite[SBOARD_MAX_COMPLETED];
    int squares = sboard_completed(sboard->rows, move / SBOARD_SIDE, move % SBOARD_SIDE, opposite);
    place(sboard, move);
    state->scores[player] = (int16_t)(state->scores[player] + squares);
    state->turn = (int8_t)(1 - player);
    if (state->scores[player] >= sboard->target) {
        state->reason = "target";
        state->winner = (int8_t)player;
    } else if (sboard->tokens == CELLS) {
        game_end_by_count(state);
    }
}

static bool parse_move(const char *text, size_t length, game_move *move) {
    char row, column;
    if (!game_parse_pair(text, length, &row, &column)) return false;
    if (!sboard_in_range(row - '0', column - '0')) return false;
    *move = (game_move)((row - '0') * SBOARD_SIDE + column - '0');
    return true;
}

static void format_move(game_move move, char text[GAME_MOVE_SIZE]) {
    text[0] = (char)('0' + move / SBOARD_SIDE);
    text[1] = ' ';
    text[2] = (char)('0' + move % SBOARD_SIDE);
    text[3] = '\0';
}

static void compact(const struct game_state *state, char text[GAME_COMPACT_SIZE]) {
    for (int row = 0; row < SBOARD_SIDE; row++)
        for (int column = 0; column < SBOARD_SIDE; column++)
            *text++ = sboard_glyph(rows_of(state), row, column);
    *text = '\0';
}

static void board_text(const struct game_state *state, char text[GAME_TEXT_SIZE]) {
    sboard_text(rows_of(state), text);
}

static void mark_last_move(const struct game_state *state, struct game_grid *grid) {
    int row = state->last / SBOARD_SIDE, column = state->last % SBOARD_SIDE;
    struct sboard_corner opposite[SBOARD_MAX_COMPLETED];
    int count = sboard_completed(rows_of(state), row, column, opposite);
    grid->cells[state->last].marks |= GAME_MARK_LAST;
    for (int i = 0; i < count; i++) {
        struct sboard_corner far = opposite[i];
        struct game_box box = {.top = (uint8_t)(row < far.row ? row : far.row),
                               .left = (uint8_t)(column < far.column ? column : far.column),
                               .bottom = (uint8_t)(row > far.row ? row : far.row),
                               .right = (uint8_t)(column > far.column ? column : far.column)};
        grid->boxes[grid->box_count++] = box;
        grid->cells[box.top * SBOARD_SIDE + box.left].marks |= GAME_MARK_SCORED;
        grid->cells[box.top * SBOARD_SIDE + box.right].marks |= GAME_MARK_SCORED;
        grid->cells[box.bottom * SBOARD_SIDE + box.left].marks |= GAME_MARK_SCORED;
        grid->cells[box.bottom * SBOARD_SIDE + box.right].marks |= GAME_MARK_SCORED;
    }
}

static void describe(const struct game_state *state, struct game_grid *grid) {
    grid->rows = grid->columns = SBOARD_SIDE;
    grid->row_labels = grid->column_labels = "0123456789";
    for (int cell = 0; cell < CELLS; cell++) {
        char glyph = sboard_glyph(rows_of(state), cell / SBOARD_SIDE, cell % SBOARD_SIDE);
        bool empty = glyph == SBOARD_EMPTY;
        grid->cells[cell] = (struct game_cell){.glyph = glyph,
                                               .colour = empty ? GAME_PLAIN : GAME_GREEN,
                                               .empty = empty,
                                               .move = (int16_t)cell,
                                               .label = empty ? "empty" : "token"};
    }
    if (state->ply) mark_last_move(state, grid);
}

const struct game sboard_game = {
    .name = "sboard",
    .title = "SBoard",
    .rules = "Take turns to place a token on an empty cell. Tokens belong to no one.\n"
             "\n"
             "You score one for each upright square, of any size, whose last corner\n"
             "you place. Tilted squares do not count.\n"
             "\n"
             "The first to reach the target wins. On a full board the higher score\n"
             "wins.\n",
    .move_help = "Type a row and a column from 0 to 9, such as 2 3.",
    .min_players = 2,
    .max_players = 2,
    .max_plies = CELLS,
    .options = {[OPTION_TARGET] = {.name = "target",
                                   .help = "The score that wins",
                                   .kind = GAME_OPTION_NUMBER,
                                   .min = 1,
                                   .max = ALL_SQUARES,
                                   .preset = 10},
                [OPTION_OPENING] = {.name = "opening",
                                    .help = "Tokens to start from, which score for no one",
                                    .kind = GAME_OPTION_CELLS,
                                    .max = CELLS - 1}},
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
