/* The shared garden. A move is an `enum flowers`, and round N plants row N. */
#include "game.h"
#include "garden_plot.h"

#include <assert.h>

enum { CELLS = GARDEN_SIDE * GARDEN_SIDE, OPTION_TICK = 0 };

/* A row's cells are all alike, so its first stands for them. */
struct __attribute__((may_alias)) season {
    struct {
        uint8_t flower, countdown, has_gardener, planter;
    } rows[GARDEN_SIDE];
};
static_assert(sizeof(struct season) <= GAME_RULES_BYTES, "the position must fit");

static struct garden cell_at(const struct game_state *state, int cell) {
    const struct season *season = (const struct season *)state->rules;
    int row = cell / GARDEN_SIDE;
    return (struct garden){(enum flowers)season->rows[row].flower, season->rows[row].countdown,
                           season->rows[row].has_gardener && cell % GARDEN_SIDE == 0};
}

static bool in_bloom(struct garden cell) {
    return cell.flower != EMPTY && cell.bloom_countdown == 0;
}

static void load(const struct game_state *state, struct garden garden[GARDEN_SIDE][GARDEN_SIDE]) {
    for (int cell = 0; cell < CELLS; cell++)
        garden[cell / GARDEN_SIDE][cell % GARDEN_SIDE] = cell_at(state, cell);
}

/* Keeps the garden as a round left it, and works out the scores and what comes next. */
static void save(struct game_state *state, struct garden garden[GARDEN_SIDE][GARDEN_SIDE]) {
    struct season *season = (struct season *)state->rules;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) state->scores[player] = 0;
    for (int row = 0; row < GARDEN_SIDE; row++) {
        struct garden first = garden[row][0];
        season->rows[row].flower = (uint8_t)first.flower;
        season->rows[row].countdown = (uint8_t)first.bloom_countdown;
        season->rows[row].has_gardener = (uint8_t)first.is_gardener;
        int16_t *score = &state->scores[season->rows[row].planter];
        if (in_bloom(first)) *score = (int16_t)(*score + GARDEN_SIDE);
    }
    if (state->ply < GARDEN_SIDE) return;
    state->ticking = garden_is_growing(garden);
    if (!state->ticking) state->reason = "bloomed";
}

static void start(struct game_state *state, const struct game_options *options) {
    (void)options;
    struct garden garden[GARDEN_SIDE][GARDEN_SIDE];
    clear_garden(garden);
    save(state, garden);
}

static size_t legal(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]) {
    (void)state;
    for (int flower = EMPTY; flower <= TULIP; flower++) moves[flower] = (game_move)flower;
    return TULIP + 1;
}

static bool check(const struct game_state *state, game_move move, struct game_error *error) {
    (void)state;
    return move <= TULIP || game_fail(error, "bad_move", "There is no such flower");
}

static void apply(struct game_state *state, int player, game_move move) {
    struct garden garden[GARDEN_SIDE][GARDEN_SIDE];
    int row = state->ply - 1;
    load(state, garden);
    grow_garden(garden);
    plant_row(garden, row, (enum flowers)move);
    ((struct season *)state->rules)->rows[row].planter = (uint8_t)player;
    save(state, garden);
}

static void tick(struct game_state *state) {
    struct garden garden[GARDEN_SIDE][GARDEN_SIDE];
    load(state, garden);
    grow_garden(garden);
    save(state, garden);
}

static uint32_t tick_ms(const struct game_options *options) {
    return options->numbers[OPTION_TICK];
}

static void tally(const struct game_state *state, uint32_t counts[GAME_MAX_TALLIES]) {
    for (int kind = 0; kind < GAME_MAX_TALLIES; kind++) counts[kind] = 0;
    for (int cell = 0; cell < CELLS; cell++)
        if (in_bloom(cell_at(state, cell))) counts[cell_at(state, cell).flower - DAISY]++;
}

static const char *name_move(game_move move) {
    return move <= TULIP ? flower_name((enum flowers)move) : NULL;
}

static bool parse_move(const char *text, size_t length, game_move *move) {
    enum flowers flower;
    if (!flower_parse(text, length, &flower)) return false;
    *move = (game_move)flower;
    return true;
}

static void format_move(game_move move, char text[GAME_MOVE_SIZE]) {
    text[0] = (char)('0' + move);
    text[1] = '\0';
}

static void compact(const struct game_state *state, char text[GAME_COMPACT_SIZE]) {
    for (int cell = 0; cell < CELLS; cell++) text[cell] = garden_glyph(cell_at(state, cell));
    text[CELLS] = '\0';
}

static void board_text(const struct game_state *state, char text[GAME_TEXT_SIZE]) {
    struct garden garden[GARDEN_SIDE][GARDEN_SIDE];
    load(state, garden);
    garden_text(garden, text);
}

static void describe(const struct game_state *state, struct game_grid *grid) {
    static const uint8_t colours[] = {GAME_PLAIN, GAME_YELLOW, GAME_RED, GAME_MAGENTA};
    grid->rows = grid->columns = GARDEN_SIDE;
    for (int index = 0; index < CELLS; index++) {
        struct garden plot = cell_at(state, index);
        struct game_cell *cell = &grid->cells[index];
        *cell = (struct game_cell){.glyph = garden_glyph(plot), .move = -1};
        if (plot.is_gardener) {
            cell->label = "gardener";
            cell->colour = GAME_WHITE;
        } else if (plot.bloom_countdown) {
            cell->label = "growing";
            cell->colour = GAME_GREEN;
        } else {
            cell->empty = plot.flower == EMPTY;
            cell->label = cell->empty ? "empty" : flower_name(plot.flower);
            cell->colour = colours[plot.flower];
        }
        if (index / GARDEN_SIDE == state->ply - 1) cell->marks = GAME_MARK_LAST;
    }
}

const struct game garden_game = {
    .name = "garden",
    .title = "Garden",
    .rules = "One to five gardeners take turns to plant a row, from the top. Come and\n"
             "go as you like: no one wins.\n"
             "\n"
             "A row counts down from 3, one step each round, and then blooms as\n"
             "daisies (D), roses (R) or tulips (T). # marks the next row to plant.\n"
             "\n"
             "The season ends when all has bloomed. Your score is your cells in bloom.\n",
    .move_help = "Type 0 for nothing, 1 for daisy, 2 for rose or 3 for tulip, or the name.",
    .min_players = 1,
    .max_players = GARDEN_SIDE,
    .max_plies = GARDEN_SIDE + GARDEN_COUNTDOWN,
    .open_seats = true,
    .options = {[OPTION_TICK] = {.name = "tick",
                                 .help = "Milliseconds between waiting rounds",
                                 .kind = GAME_OPTION_NUMBER,
                                 .min = 1,
                                 .max = 60000,
                                 .preset = 1000,
                                 .placeholder = "MS"}},
    .tally_names = {"daisy", "rose", "tulip"},
    .tick_notice = GARDEN_WAITING,
    .start = start,
    .legal = legal,
    .check = check,
    .apply = apply,
    .tick = tick,
    .tick_ms = tick_ms,
    .tally = tally,
    .parse_move = parse_move,
    .format_move = format_move,
    .name_move = name_move,
    .compact = compact,
    .text = board_text,
    .grid = describe,
};
