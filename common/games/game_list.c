/* Finds the games of game_list.h. It stands above the rules files, which call game.c. */
#include "buffer.h"
#include "game.h"
#include "game_check.h"
#include "text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define GAME(name) extern const struct game name##_game;
#include "game_list.h"
#undef GAME

static const struct game *const games[] = {
#define GAME(name) &name##_game,
#include "game_list.h"
#undef GAME
};
static_assert(COUNT_OF(games) <= GAME_MAX_GAMES, "raise GAME_MAX_GAMES");

size_t game_count(void) {
    return COUNT_OF(games);
}

const struct game *game_at(size_t index) {
    assert(index < COUNT_OF(games));
    return games[index];
}

size_t game_index(const struct game *game) {
    size_t index = 0;
    while (game_at(index) != game) index++;
    return index;
}

bool game_check_list(struct game_error *error) {
    return game_check_all(games, COUNT_OF(games), error);
}

const struct game *game_find(const char *name, size_t length, struct game_error *error) {
    for (size_t i = 0; i < COUNT_OF(games); i++)
        if (text_matches(games[i]->name, name, length)) return games[i];
    if (!error) return NULL;
    char quote[GAME_QUOTE_SIZE];
    game_fail(error, "no_such_game", "There is no game called \"%s\". The games are",
              text_clean(quote, sizeof quote, name, length));
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        size_t used = strlen(error->message);
        const char *joint = i == 0 ? " " : i + 1 < COUNT_OF(games) ? ", " : " and ";
        snprintf(error->message + used, sizeof error->message - used, "%s%s", joint,
                 games[i]->name);
    }
    return NULL;
}
