/* Making one of a seat's legal moves by picking items and buttons. A move is words with one space
 * between them, and `so_far` is the words picked up to now: "" at first. */
#ifndef MEADOW_PICKS_H
#define MEADOW_PICKS_H

#include "view.h"

struct picks {
    const char *so_far;
    const char **moves; /* Those that start with `so_far`. Once only one is left, send it. */
    size_t move_count;
    bool complete;        /* `so_far` is one of them, so there must be a way to send it as it is. */
    const char **buttons; /* Each next word that no item offers, in the order of the moves. */
    size_t button_count;
};

/* The result borrows from all of the arguments. */
struct picks picks_find(struct arena *arena, const Meadow__View *view, char *const *legal,
                        size_t legal_count, const char *so_far);
/* Whether an item with this pick can come next. */
bool picks_allow(const struct picks *picks, const char *pick);
/* What `so_far` becomes with an item's pick or a button's word. */
const char *picks_add(struct arena *arena, const struct picks *picks, const char *pick);

#endif
