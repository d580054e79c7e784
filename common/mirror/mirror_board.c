/* A position and its history, with or without the rules of its game. */
#include "mirror.h"

#include <string.h>

static void start_nothing(struct game_state *state, const struct game_options *options) {
    (void)options;
    state->turn = GAME_NO_PLAYER;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table sets the type.
static size_t list_nothing(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]) {
    (void)state, (void)moves;
    return 0;
}

static bool parse_anything(const char *text, size_t length, game_move *move) {
    (void)text;
    *move = 0;
    return length > 0;
}

static void write_nothing(const struct game_state *state, char *text) {
    (void)state;
    text[0] = '\0';
}

static void draw_nothing(const struct game_state *state, struct game_grid *grid) {
    (void)state, (void)grid;
}

/* mirror_board_play lets no move through, so the entries for making one are left out. */
const struct game mirror_unknown_game = {
    .name = "unknown",
    .title = "Unknown game",
    .rules = "This game is newer than this program, which does not have its rules.\n",
    .move_help = "Type one of the legal moves.",
    .min_players = 1,
    .max_players = MIRROR_MAX_PLAYERS,
    .start = start_nothing,
    .legal = list_nothing,
    .parse_move = parse_anything,
    .compact = write_nothing,
    .text = write_nothing,
    .grid = draw_nothing,
};

bool mirror_has_rules(const struct mirror_board *board) {
    return board->game != &mirror_unknown_game;
}

void mirror_board_start(struct mirror_board *board, const struct game *game,
                        const struct game_options *options) {
    *board = (struct mirror_board){.game = game, .options = *options};
    game_start(game, options, &board->state);
}

bool mirror_board_play(struct mirror_board *board, const char *move, uint32_t player,
                       struct game_error *error) {
    size_t ply = board->state.ply;
    if (!mirror_has_rules(board))
        return game_fail(error, "no_such_game", "this version does not have the game's rules");
    if (ply >= GAME_MAX_PLIES) return game_fail(error, "bad_server", "the game has too many moves");
    if (!game_play_wire(board->game, &board->state, move, player, error)) return false;
    board->moves[ply] = board->state.last;
    board->movers[ply] = (int8_t)((int)player - 1);
    return true;
}

bool mirror_board_load(struct mirror_board *board, const char *game, Meadow__Option *const *options,
                       size_t option_count, const Meadow__History *history,
                       struct game_error *error) {
    const struct game *rules = game_find(game, strlen(game), error);
    struct game_options values;
    if (!rules || !game_options_from_wire(rules, options, option_count, &values, error))
        return false;
    mirror_board_start(board, rules, &values);
    if (!history) return true;
    if (history->n_movers != history->n_moves)
        return game_fail(error, "bad_server", "the history does not say who made each move");
    for (size_t i = 0; i < history->n_moves; i++)
        if (!mirror_board_play(board, history->moves[i], history->movers[i], error)) return false;
    return true;
}

static bool has_option(const struct game *game, const char *name) {
    for (size_t i = 0; i < game_option_count(game); i++)
        if (strcmp(game->options[i].name, name) == 0) return true;
    return false;
}

bool mirror_board_guess(struct mirror_board *board, const char *game,
                        Meadow__Option *const *options, size_t option_count,
                        const Meadow__History *history) {
    const struct game *rules = game_find(game, strlen(game), NULL);
    Meadow__Option *known[GAME_MAX_OPTIONS];
    size_t count = 0;
    for (size_t i = 0; rules && i < option_count && count < GAME_MAX_OPTIONS; i++)
        if (has_option(rules, options[i]->name)) known[count++] = options[i];
    return mirror_board_load(board, game, known, count, history, NULL);
}

/* Where the move is in the history that the server gave, or SIZE_MAX. */
static size_t given_index(const Meadow__State *given, size_t index) {
    const Meadow__History *history = given->history;
    if (!history || index < history->first_ply) return SIZE_MAX;
    index -= history->first_ply;
    return index < history->n_moves && index < history->n_movers ? index : SIZE_MAX;
}

const char *mirror_given_move(const Meadow__State *given, size_t index) {
    index = given_index(given, index);
    return index == SIZE_MAX ? "" : given->history->moves[index];
}

const char *mirror_move_at(const struct mirror_board *board, const Meadow__State *given,
                           size_t index, char buffer[GAME_MOVE_SIZE]) {
    if (!mirror_has_rules(board)) return mirror_given_move(given, index);
    game_format_move(board->game, board->moves[index], buffer);
    return buffer;
}

int mirror_mover_at(const struct mirror_board *board, const Meadow__State *given, size_t index) {
    if (mirror_has_rules(board)) return board->movers[index];
    index = given_index(given, index);
    return index == SIZE_MAX ? GAME_NO_PLAYER : (int)given->history->movers[index] - 1;
}
