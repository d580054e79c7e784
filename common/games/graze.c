/* Graze: three in a line, with captures. A move is a square. */
#include "game.h"
#include "graze_board.h"

#include <assert.h>

enum { CELLS = GRAZE_SIDE * GRAZE_SIDE, MAX_MOVES = 16 };

/* Each has a bit for each square. */
struct __attribute__((may_alias)) graze {
    uint16_t tokens[2];
    uint16_t grazed; /* By the last move. */
};
static_assert(sizeof(struct graze) <= GAME_RULES_BYTES, "the position must fit");

static const struct graze *position(const struct game_state *state) {
    return (const struct graze *)state->rules;
}

static unsigned empty_squares(const struct graze *graze) {
    return GRAZE_BOARD_MASK & ~(unsigned)(graze->tokens[0] | graze->tokens[1]);
}

static int owner(const struct graze *graze, int square) {
    return (graze->tokens[0] >> square & 1) + 2 * (graze->tokens[1] >> square & 1);
}

static unsigned bit_at(int row, int column) {
    if (row < 0 || row >= GRAZE_SIDE || column < 0 || column >= GRAZE_SIDE) return 0;
    return 1U << (row * GRAZE_SIDE + column);
}

static unsigned grazed_from(int square, unsigned own, unsigned enemy) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    unsigned grazed = 0;
    for (int i = 0; i < 4; i++) {
        int row = square / GRAZE_SIDE, column = square % GRAZE_SIDE;
        unsigned run = 0, next;
        while ((next = bit_at(row += steps[i][0], column += steps[i][1])) & enemy) run |= next;
        if (next & own) grazed |= run;
    }
    return grazed;
}

/* The tokens that stand in a line of three. */
static unsigned lines(unsigned tokens) {
    enum { COLUMNS_A_AND_B = 0x3333 };
    unsigned across = tokens & tokens >> 1 & tokens >> 2 & COLUMNS_A_AND_B;
    unsigned down = tokens & tokens >> GRAZE_SIDE & tokens >> 2 * GRAZE_SIDE;
    return across | across << 1 | across << 2 | down | down << GRAZE_SIDE | down << 2 * GRAZE_SIDE;
}

static void start(struct game_state *state, const struct game_options *options) {
    (void)state; /* All zeroes is the empty board, with X to move. */
    (void)options;
}

static size_t legal(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]) {
    size_t count = 0;
    for (unsigned empty = empty_squares(position(state)); empty; empty &= empty - 1)
        moves[count++] = (game_move)__builtin_ctz(empty);
    return count;
}

static void format_move(game_move move, char text[GAME_MOVE_SIZE]) {
    text[0] = (char)('0' + move / GRAZE_SIDE);
    text[1] = (char)('a' + move % GRAZE_SIDE);
    text[2] = '\0';
}

static bool check(const struct game_state *state, game_move move, struct game_error *error) {
    if (!graze_on_board(move))
        return game_fail(error, "bad_move",
                         "That square is not on the board, which has no corners");
    if (!owner(position(state), move)) return true;
    char square[GAME_MOVE_SIZE];
    format_move(move, square);
    return game_fail(error, "occupied", "%s already holds a token", square);
}

static void apply(struct game_state *state, int player, game_move move) {
    struct graze *graze = (struct graze *)state->rules;
    int enemy = 1 - player;
    graze->tokens[player] |= (uint16_t)(1U << move);
    graze->grazed = (uint16_t)grazed_from(move, graze->tokens[player], graze->tokens[enemy]);
    graze->tokens[enemy] ^= graze->grazed;
    state->scores[player]++;
    state->scores[enemy] = (int16_t)__builtin_popcount(graze->tokens[enemy]);
    state->turn = (int8_t)enemy;
    if (lines(graze->tokens[player])) {
        state->reason = "line";
        state->winner = (int8_t)player;
    } else if (state->ply == MAX_MOVES || !empty_squares(graze)) {
        game_end_by_count(state);
    }
}

static bool parse_move(const char *text, size_t length, game_move *move) {
    char first, second;
    if (!game_parse_pair(text, length, &first, &second)) return false;
    bool column_first = first >= 'a';
    int row = (column_first ? second : first) - '0', column = (column_first ? first : second) - 'a';
    if (!bit_at(row, column)) return false;
    *move = (game_move)(row * GRAZE_SIDE + column);
    return true;
}

static void compact(const struct game_state *state, char text[GAME_COMPACT_SIZE]) {
    for (int square = 0; square < CELLS; square++)
        if (graze_on_board(square)) *text++ = (char)('0' + owner(position(state), square));
    *text = '\0';
}

static void board_text(const struct game_state *state, char text[GAME_TEXT_SIZE]) {
    char digits[GAME_COMPACT_SIZE] = "";
    compact(state, digits);
    graze_text(digits, text);
}

static void describe(const struct game_state *state, struct game_grid *grid) {
    static const char *const labels[] = {"empty", "X", "O"};
    static const uint8_t colours[] = {GAME_PLAIN, GAME_RED, GAME_BLUE};
    const struct graze *graze = position(state);
    unsigned winning = lines(graze->tokens[0]) | lines(graze->tokens[1]);
    grid->rows = grid->columns = GRAZE_SIDE;
    grid->row_labels = "0123";
    grid->column_labels = "abcd";
    for (int square = 0; square < CELLS; square++) {
        struct game_cell *cell = &grid->cells[square];
        *cell = (struct game_cell){.glyph = ' ', .move = -1, .label = "none"};
        if (!graze_on_board(square)) continue;
        int who = owner(graze, square);
        cell->glyph = graze_glyph(who);
        cell->colour = colours[who];
        cell->empty = who == 0;
        cell->move = (int16_t)square;
        cell->label = labels[who];
        if (state->ply && state->last == square) cell->marks |= GAME_MARK_LAST;
        if (graze->grazed >> square & 1) cell->marks |= GAME_MARK_REMOVED;
        if (winning >> square & 1) cell->marks |= GAME_MARK_SCORED;
    }
}

const struct game graze_game = {
    .name = "graze",
    .title = "Graze",
    .rules = "X moves first. Take turns to place a token on an empty square. Three of\n"
             "your tokens in an unbroken row or column win.\n"
             "\n"
             "Your new token grazes: a straight run of enemy tokens between it and\n"
             "another of yours is removed. Moving in between two enemies is safe.\n"
             "\n"
             "After 16 moves, or on a full board, more tokens on the board wins.\n",
    .move_help = "Type a row and a column, such as 1b.",
    .min_players = 2,
    .max_players = 2,
    .max_plies = MAX_MOVES,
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
