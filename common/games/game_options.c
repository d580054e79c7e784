/* Options to and from their wire form. */
#include "game.h"
#include "text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

size_t game_option_count(const struct game *game) {
    size_t count = 0;
    while (count < GAME_MAX_OPTIONS && game->options[count].name) count++;
    return count;
}

void game_options_preset(const struct game *game, struct game_options *options) {
    memset(options, 0, sizeof *options);
    for (size_t i = 0; i < game_option_count(game); i++)
        options->numbers[i] = game->options[i].preset;
}

static bool set_number(const struct game_option *option, uint32_t *number, const char *value,
                       struct game_error *error) {
    uint64_t parsed = 0;
    const char *at = value;
    for (; *at >= '0' && *at <= '9' && parsed <= option->max; at++)
        parsed = parsed * 10 + (uint64_t)(*at - '0');
    if (at == value || *at || parsed < option->min || parsed > option->max)
        return game_fail(error, "bad_option", "The %s must be a whole number from %u to %u",
                         option->name, option->min, option->max);
    *number = (uint32_t)parsed;
    return true;
}

static void first_board(const struct game *game, const struct game_options *options,
                        char board[GAME_COMPACT_SIZE]) {
    struct game_state state;
    game_start(game, options, &state);
    game->compact(&state, board);
}

/* The cells are where `value` differs from the empty board, and must give `value` back. */
static bool set_cells(const struct game *game, const struct game_option *option,
                      struct game_options *options, const char *value, struct game_error *error) {
    struct game_options wanted = *options;
    memset(wanted.cells, 0, sizeof wanted.cells);
    char board[GAME_COMPACT_SIZE];
    first_board(game, &wanted, board);
    size_t length = strlen(board);
    if (strlen(value) != length)
        return game_fail(error, "bad_opening",
                         "The %s must be a board in its compact form, of %zu characters",
                         option->name, length);
    uint32_t count = 0;
    for (size_t cell = 0; cell < length; cell++) {
        if (value[cell] == board[cell]) continue;
        game_options_add_cell(&wanted, cell);
        count++;
    }
    if (count > option->max)
        return game_fail(error, "bad_opening",
                         "The %s fills %u cells; at most %u leave room to play", option->name,
                         count, option->max);
    first_board(game, &wanted, board);
    if (strcmp(board, value) != 0)
        return game_fail(error, "bad_opening",
                         "The %s has a character that is not in the board's compact form",
                         option->name);
    *options = wanted;
    return true;
}

bool game_option_set(const struct game *game, struct game_options *options, const char *name,
                     const char *value, struct game_error *error) {
    for (size_t i = 0; i < game_option_count(game); i++) {
        const struct game_option *option = &game->options[i];
        if (!text_matches(option->name, name, strlen(name))) continue;
        return option->kind == GAME_OPTION_CELLS
                   ? set_cells(game, option, options, value, error)
                   : set_number(option, &options->numbers[i], value, error);
    }
    char quote[TEXT_NAME_SIZE];
    return game_fail(error, "bad_option", "%s has no option \"%s\"", game->title,
                     text_clean(quote, sizeof quote, name, strlen(name)));
}

bool game_option_format(const struct game *game, const struct game_options *options, size_t index,
                        char value[GAME_COMPACT_SIZE]) {
    assert(index < game_option_count(game));
    if (game->options[index].kind == GAME_OPTION_NUMBER) {
        snprintf(value, GAME_COMPACT_SIZE, "%u", options->numbers[index]);
        return true;
    }
    static const uint8_t no_cells[sizeof options->cells];
    first_board(game, options, value);
    return memcmp(options->cells, no_cells, sizeof no_cells) != 0;
}
