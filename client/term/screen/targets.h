/* The things on the screen that can be picked, with arrows and Enter or with the mouse: buttons,
 * rows and cells. A scene lists them afresh as it draws each frame. Each stands for a line of
 * input; one that ends in a space is put on the input line for the user to finish or confirm. */
#ifndef MEADOW_TARGETS_H
#define MEADOW_TARGETS_H

#include "canvas.h"

/* Enough for a view's every item, and the buttons. */
enum { TARGETS_MAX = 4400, TARGET_TEXT_SIZE = 100 };

struct target {
    struct area area;
    char action[TARGET_TEXT_SIZE], hint[TARGET_TEXT_SIZE];
    int group;
};

/* Starts zeroed. */
struct targets {
    struct target list[TARGETS_MAX];
    size_t count;
    int group;           /* Of the targets being added. Tab goes from group to group. */
    size_t preferred;    /* 1 + the index of the target to focus if none is, or 0. */
    struct target focus; /* Known by its group and action, so it outlasts a changing list. */
};

void targets_begin_frame(struct targets *targets);
/* True if the focus moved because its target has gone, so that the frame must be drawn again. */
bool targets_end_frame(struct targets *targets);
/* Returns whether the target has the focus. */
bool targets_add(struct targets *targets, struct area area, const char *action, const char *hint);
/* Gives the focus, which has just been added, another hint for this frame. */
void targets_set_hint(struct targets *targets, const char *hint);
void targets_prefer_last(struct targets *targets);

/* Draws a button at the start of `line`, which it shortens. */
void targets_button(struct targets *targets, struct area *line, const char *label,
                    const char *action, const char *hint);
void targets_row(struct targets *targets, struct area area, int row, unsigned style,
                 const char *text, const char *action);

/* Moves the focus for an arrow or Tab. Returns the action that Enter, space or a click picks. */
const char *targets_press(struct targets *targets, struct press press);

#endif
