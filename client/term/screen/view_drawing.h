/* Draws a Lua game's view as large as fits, and scrolls one that does not. */
#ifndef MEADOW_VIEW_DRAWING_H
#define MEADOW_VIEW_DRAWING_H

#include "picking.h"
#include "targets.h"

/* Where the user has put the view. Starts zeroed. */
struct view_scroll {
    bool flipped;                    /* Chequered grids are seen from the other side. */
    int rows, columns;               /* How many are out of sight, above and to the left. */
    int rows_below;                  /* As of the last frame. */
    char followed[TARGET_TEXT_SIZE]; /* The cursor that was last brought into sight. */
};

/* The columns that its grids take when it is drawn in `area`, which may be more than it has. */
int view_grid_width(const Meadow__View *view, struct area area);
/* With `picks`, the items that can come next are lit and underlined, and become targets. So does
 * each cell of a grid that has picks or does not fit. Marks are as in board_drawing.h. */
void view_draw(const Meadow__View *view, struct area area, const struct picks *picks,
               struct targets *targets, struct view_scroll *scroll);
bool view_can_flip(const Meadow__View *view);
/* Says what the marks now in the view mean. */
void view_draw_legend(const Meadow__View *view, struct area line);

#endif
