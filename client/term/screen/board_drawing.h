/* Draws any game's board from its grid, as large as fits, or as text if the game is newer than the
 * client. */
#ifndef MEADOW_BOARD_DRAWING_H
#define MEADOW_BOARD_DRAWING_H

#include "targets.h"

/* Marks are brackets as well as colours: [ ] the cursor, ( ) the last move, - - a token that it
 * removed, and { } what it completed. With `targets`, each cell that makes a move becomes one,
 * and `to_move` says whether picking it now would play. Returns whether any cell makes a move. */
bool board_draw(const meadow_board *board, struct area area, struct targets *targets, bool to_move);
/* Says what the marks now on the board mean. */
void board_draw_legend(const meadow_board *board, struct area line);

struct board_mark {
    enum meadow_mark mark;
    const char *brackets;
    unsigned style;
    const char *meaning;
};

/* The one that is shown of a cell's marks, or NULL. */
const struct board_mark *board_mark_of(unsigned present);
void board_explain_marks(unsigned present, struct area line);
/* The colour of a player's tokens. */
unsigned board_player_style(const meadow_board *board, int player);

#endif
