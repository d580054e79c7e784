/* A position as meadow.h shows it. */
#ifndef MEADOW_LIB_BOARD_H
#define MEADOW_LIB_BOARD_H

#include "meadow.h"
#include "mirror.h"

/* Each form of the position is made when it is first asked for, because a process may hold
 * thousands of boards that no one draws. */
struct meadow_board {
    struct mirror_board *game;
    Meadow__State *given; /* As in a mirror. It comes and goes with `game`. */
    struct buffer given_text;
    struct board_texts *texts;
    struct board_legal *legal;
    struct board_grid *grid;
    char (*history)[GAME_MOVE_SIZE];
    struct arena arena; /* Holds the next two. */
    Meadow__View *view;
    Meadow__LogLine *log;
};

static inline bool lib_board_is_scripted(const meadow_board *board) {
    return board->given && board->given->script;
}

/* What meadow_board_view gives, under its own type. */
const Meadow__View *lib_board_view(const meadow_board *board);

/* A board that owns a copy of `game`, and of `given` unless that is NULL. */
meadow_board *lib_board_own(const struct mirror_board *game, const Meadow__State *given);
/* Drops those forms. Call after `game` changes, and before an embedded board goes away. */
void lib_board_changed(meadow_board *board);

#endif
