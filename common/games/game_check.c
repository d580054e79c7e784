/* The fields of a table. */
#include "game_check.h"

#include "buffer.h"
#include "game_faults.h"
#include "text.h"

#include <string.h>

/* A game's name starts the names of its rooms, and an option's is a flag. */
static bool check_name(const struct game *game, struct game_error *error, const char *field,
                       const char *name) {
    if (name && strlen(name) <= GAME_MAX_WORD_BYTES && !text_check_room(name, strlen(name)))
        return true;
    return game_fault(game, error, field, "needs a name of 1 to %d letters, digits, - or _",
                      GAME_MAX_WORD_BYTES);
}

static bool check_texts(const struct game *game, struct game_error *error) {
    static const char fault[] = "is not UTF-8 text without control characters";
    if (!game_is_text(game->title)) return game_fault(game, error, "title", fault);
    if (!game_is_text(game->rules)) return game_fault(game, error, "rules", fault);
    if (!game_is_text(game->move_help)) return game_fault(game, error, "move_help", fault);
    if (game->tick_notice && !game_is_text(game->tick_notice))
        return game_fault(game, error, "tick_notice", fault);
    for (size_t i = 0; i < GAME_MAX_PLAYERS; i++)
        if (game->player_labels[i] && !game_is_line(game->player_labels[i]))
            return game_fault(game, error, "player_labels", fault);
    for (size_t i = 0; i < GAME_MAX_TALLIES; i++)
        if (game->tally_names[i] && !game_is_line(game->tally_names[i]))
            return game_fault(game, error, "tally_names", fault);
    return true;
}

static bool check_range(const struct game *game, struct game_error *error, const char *field,
                        unsigned value, unsigned min, unsigned max) {
    return (value >= min && value <= max) ||
           game_fault(game, error, field, "is %u, and must be from %u to %u", value, min, max);
}

static bool check_players(const struct game *game, struct game_error *error) {
    static const char fault[] = "is %u, but a game without `open_seats` is for exactly 2";
    if (game->open_seats)
        return check_range(game, error, "max_players", game->max_players, 1, GAME_MAX_PLAYERS) &&
               check_range(game, error, "min_players", game->min_players, 0, game->max_players);
    if (game->max_players != 2)
        return game_fault(game, error, "max_players", fault, game->max_players);
    if (game->min_players != 2)
        return game_fault(game, error, "min_players", fault, game->min_players);
    return true;
}

static bool check_functions(const struct game *game, struct game_error *error) {
    const struct {
        const char *field;
        bool present;
    } functions[] = {
        {"start", game->start},
        {"legal", game->legal},
        {"check", game->check},
        {"apply", game->apply},
        {"tick_ms", game->tick_ms || !game->tick},
        {"parse_move", game->parse_move},
        {"format_move", game->format_move},
        {"compact", game->compact},
        {"text", game->text},
        {"grid", game->grid},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!functions[i].present) return game_fault(game, error, functions[i].field, "is missing");
    return true;
}

static const char *option_fault(const struct game *game, size_t index) {
    const struct game_option *option = &game->options[index];
    for (const struct game_option *earlier = game->options; earlier < option; earlier++) {
        if (text_matches(earlier->name, option->name, strlen(option->name)))
            return "has the name of another";
        if (earlier->kind == GAME_OPTION_CELLS && option->kind == GAME_OPTION_CELLS)
            return "is a second set of cells";
    }
    if (option->help && !game_is_text(option->help)) return "has `help` that is not UTF-8 text";
    if (option->kind == GAME_OPTION_CELLS) return NULL;
    if (option->kind != GAME_OPTION_NUMBER) return "has an unknown `kind`";
    if (option->preset < option->min || option->preset > option->max)
        return "needs a `preset` from its `min` to its `max`";
    return NULL;
}

static bool check_options(const struct game *game, struct game_error *error) {
    for (size_t i = 0; i < game_option_count(game); i++) {
        const char *name = game->options[i].name;
        if (!check_name(game, error, "options", name)) return false;
        const char *fault = option_fault(game, i);
        if (fault) return game_fault(game, error, "options", "has \"%s\", which %s", name, fault);
    }
    return true;
}

bool game_check(const struct game *game, struct game_error *error) {
    return check_name(game, error, "name", game->name) && check_texts(game, error) &&
           check_players(game, error) &&
           check_range(game, error, "max_plies", game->max_plies, 1, GAME_MAX_PLIES) &&
           check_functions(game, error) && check_options(game, error) &&
           game_check_playouts(game, error);
}

bool game_check_all(const struct game *const *games, size_t count, struct game_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!game_check(games[i], error)) return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (text_matches(games[earlier]->name, games[i]->name, strlen(games[i]->name)))
                return game_fault(games[i], error, "name", "is that of another game");
    }
    return true;
}
