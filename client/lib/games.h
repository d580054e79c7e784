/* The games table as meadow.h shows it: a meadow_game is a struct game. */
#ifndef MEADOW_LIB_GAMES_H
#define MEADOW_LIB_GAMES_H

#include "game.h"
#include "meadow.h"

struct meadow_setup {
    const struct game *game;
    struct game_options options;
    uint32_t base_ms, increment_ms, move_ms; /* All 0 for an untimed game. */
    bool is_private, rated;
    char *room, *bot, *opponent;
};

static inline const meadow_game *lib_game_handle(const struct game *game) {
    return (const meadow_game *)game;
}

static inline const struct game *lib_game_table(const meadow_game *game) {
    return (const struct game *)game;
}

#endif
