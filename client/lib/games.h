/* The games table as meadow.h shows it: a meadow_game is a struct game. */
#ifndef MEADOW_LIB_GAMES_H
#define MEADOW_LIB_GAMES_H

#include "arena.h"
#include "game.h"
#include "meadow.h"
#include "meadow.pb-c.h"

enum { SETUP_MAX_OPTIONS = 64 };

struct meadow_setup {
    const struct game *game;
    struct game_options options;
    uint32_t base_ms, increment_ms, move_ms; /* All 0 for an untimed game. */
    bool is_private, rated;
    uint32_t players;
    char *room, *bot, *opponent;
    /* Only for a game that is not built in, whose name and options go to the server as they are. */
    char *name;
    Meadow__Option *given_options[SETUP_MAX_OPTIONS];
    size_t given_count;
    struct arena arena;
};

static inline const meadow_game *lib_game_handle(const struct game *game) {
    return (const meadow_game *)game;
}

static inline const struct game *lib_game_table(const meadow_game *game) {
    return (const struct game *)game;
}

#endif
