#include "games.h"

#include "mirror.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

size_t meadow_game_count(void) {
    return game_count();
}

const meadow_game *meadow_game_at(size_t index) {
    return index < game_count() ? lib_game_handle(game_at(index)) : NULL;
}

const meadow_game *meadow_game_find(const char *name) {
    return lib_game_handle(game_find(name, strlen(name), NULL));
}

const char *meadow_game_name(const meadow_game *game) {
    return lib_game_table(game)->name;
}

const char *meadow_game_title(const meadow_game *game) {
    return lib_game_table(game)->title;
}

const char *meadow_game_rules(const meadow_game *game) {
    return lib_game_table(game)->rules;
}

const char *meadow_game_move_help(const meadow_game *game) {
    return lib_game_table(game)->move_help;
}

int meadow_game_min_players(const meadow_game *game) {
    return lib_game_table(game)->min_players;
}

int meadow_game_max_players(const meadow_game *game) {
    return lib_game_table(game)->max_players;
}

bool meadow_game_is_contest(const meadow_game *game) {
    return !lib_game_table(game)->open_seats;
}

const char *meadow_game_player_label(const meadow_game *game, int player) {
    return player >= 0 && player < GAME_MAX_PLAYERS ? lib_game_table(game)->player_labels[player]
                                                    : NULL;
}

const char *meadow_game_tick_notice(const meadow_game *game) {
    return lib_game_table(game)->tick_notice;
}

const char *meadow_game_move_name(const meadow_game *game, const char *move) {
    game_move parsed;
    if (!lib_game_table(game)->name_move ||
        !lib_game_table(game)->parse_move(move, strlen(move), &parsed))
        return NULL;
    return lib_game_table(game)->name_move(parsed);
}

bool meadow_game_is_move(const meadow_game *game, const char *text) {
    game_move move;
    struct game_error unused;
    return game_parse_move(lib_game_table(game), text, strlen(text), &move, &unused);
}

size_t meadow_game_option_count(const meadow_game *game) {
    return game_option_count(lib_game_table(game));
}

static const struct game_option *option_at(const meadow_game *game, size_t option) {
    static const struct game_option none;
    return option < GAME_MAX_OPTIONS ? &lib_game_table(game)->options[option] : &none;
}

const char *meadow_game_option_name(const meadow_game *game, size_t option) {
    return option_at(game, option)->name;
}

const char *meadow_game_option_help(const meadow_game *game, size_t option) {
    return option_at(game, option)->help;
}

bool meadow_game_option_is_cells(const meadow_game *game, size_t option) {
    return option_at(game, option)->kind == GAME_OPTION_CELLS;
}

uint32_t meadow_game_option_min(const meadow_game *game, size_t option) {
    return option_at(game, option)->min;
}

uint32_t meadow_game_option_max(const meadow_game *game, size_t option) {
    return option_at(game, option)->max;
}

uint32_t meadow_game_option_default(const meadow_game *game, size_t option) {
    return option_at(game, option)->preset;
}

meadow_setup *meadow_setup_new(const meadow_game *game) {
    meadow_setup *setup = allocate(sizeof *setup);
    setup->game = lib_game_table(game);
    game_options_preset(setup->game, &setup->options);
    return setup;
}

meadow_setup *meadow_setup_new_named(const char *game) {
    const meadow_game *known = meadow_game_find(game);
    if (known) return meadow_setup_new(known);
    meadow_setup *setup = meadow_setup_new(lib_game_handle(&mirror_unknown_game));
    setup->name = arena_text(&setup->arena, game);
    text_lower_all(setup->name);
    return setup;
}

void meadow_setup_free(meadow_setup *setup) {
    if (!setup) return;
    free(setup->room);
    free(setup->bot);
    free(setup->opponent);
    arena_free(&setup->arena);
    free(setup);
}

const meadow_game *meadow_setup_game(const meadow_setup *setup) {
    return lib_game_handle(setup->game);
}

const char *meadow_setup_game_name(const meadow_setup *setup) {
    return setup->name ? setup->name : setup->game->name;
}

void meadow_setup_set_players(meadow_setup *setup, uint32_t players) {
    setup->players = players;
}

static bool give_option(meadow_setup *setup, const char *name, const char *value,
                        char error[MEADOW_ERROR_SIZE]) {
    size_t index = 0;
    while (index < setup->given_count &&
           !text_matches(setup->given_options[index]->name, name, strlen(name)))
        index++;
    if (index == SETUP_MAX_OPTIONS) return lib_fail(error, "no game has so many options");
    Meadow__Option *option = arena_message(&setup->arena, &meadow__option__descriptor);
    option->name = arena_text(&setup->arena, name);
    option->value = arena_text(&setup->arena, value);
    text_lower_all(option->name);
    setup->given_options[index] = option;
    setup->given_count += index == setup->given_count;
    return true;
}

bool meadow_setup_set_option(meadow_setup *setup, const char *name, const char *value,
                             char error[MEADOW_ERROR_SIZE]) {
    if (setup->name) return give_option(setup, name, value, error);
    struct game_error refusal;
    return game_option_set(setup->game, &setup->options, name, value, &refusal) ||
           lib_fail(error, "%s", refusal.message);
}

void meadow_setup_set_clock(meadow_setup *setup, uint32_t base_ms, uint32_t increment_ms) {
    setup->base_ms = base_ms;
    setup->increment_ms = increment_ms;
}

void meadow_setup_set_move_time(meadow_setup *setup, uint32_t move_ms) {
    setup->move_ms = move_ms;
}

void meadow_setup_set_private(meadow_setup *setup, bool is_private) {
    setup->is_private = is_private;
}

void meadow_setup_set_rated(meadow_setup *setup, bool rated) {
    setup->rated = rated;
}

void meadow_setup_set_room(meadow_setup *setup, const char *room) {
    lib_set_text(&setup->room, room);
}

void meadow_setup_set_bot_level(meadow_setup *setup, const char *level) {
    lib_set_text(&setup->bot, level);
}

void meadow_setup_set_opponent(meadow_setup *setup, const char *name) {
    lib_set_text(&setup->opponent, name);
}
