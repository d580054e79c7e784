#include "game.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void game_start(const struct game *game, const struct game_options *options,
                struct game_state *state) {
    memset(state, 0, sizeof *state);
    state->winner = GAME_NO_PLAYER;
    game->start(state, options);
}

size_t game_legal(const struct game *game, const struct game_state *state,
                  game_move moves[GAME_MAX_LEGAL]) {
    return state->reason || state->ticking ? 0 : game->legal(state, moves);
}

static bool may_play(const struct game *game, const struct game_state *state, int player,
                     game_move move, struct game_error *error) {
    if (state->reason) return game_fail(error, "game_over", "The game is over");
    if (move == GAME_TICK) {
        if (state->ticking && player == GAME_NO_PLAYER) return true;
        return game_fail(error, "bad_move", "The game cannot play a round by itself here");
    }
    if (state->ticking)
        return game_fail(error, "not_your_turn", "No one moves while the game plays by itself");
    bool has_turn =
        game->open_seats ? player >= 0 && player < game->max_players : player == state->turn;
    if (!has_turn) return game_fail(error, "not_your_turn", "It is not your turn");
    return game->check(state, move, error);
}

bool game_play(const struct game *game, struct game_state *state, int player, game_move move,
               struct game_error *error) {
    if (!may_play(game, state, player, move, error)) return false;
    state->ply++;
    state->last = move;
    if (move == GAME_TICK)
        game->tick(state);
    else
        game->apply(state, player, move);
    return true;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool game_parse_move(const struct game *game, const char *text, size_t length, game_move *move,
                     struct game_error *error) {
    while (length && is_blank(text[length - 1])) length--;
    for (; length && is_blank(*text); length--) text++;
    if (length && game->parse_move(text, length, move) && *move != GAME_TICK) return true;
    char quote[GAME_QUOTE_SIZE];
    return game_fail(error, "bad_move", "\"%s\" is not a move. %s",
                     text_clean(quote, sizeof quote, text, length), game->move_help);
}

void game_format_move(const struct game *game, game_move move, char text[GAME_MOVE_SIZE]) {
    if (move == GAME_TICK)
        text[0] = '\0';
    else
        game->format_move(move, text);
}

void game_grid(const struct game *game, const struct game_state *state, struct game_grid *grid) {
    memset(grid, 0, sizeof *grid);
    game->grid(state, grid);
}

bool game_fail(struct game_error *error, const char *code, const char *format, ...) {
    if (!error) return false;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool game_parse_pair(const char *text, size_t length, char *first, char *second) {
    if (length < 2) return false;
    size_t commas = 0;
    for (size_t i = 1; i + 1 < length; i++)
        if (text[i] == ',' ? ++commas > 1 : !is_blank(text[i])) return false;
    *first = text_lower(text[0]);
    *second = text_lower(text[length - 1]);
    return true;
}

void game_end_by_count(struct game_state *state) {
    state->reason = "count";
    if (state->scores[0] != state->scores[1])
        state->winner = (int8_t)(state->scores[1] > state->scores[0]);
}
