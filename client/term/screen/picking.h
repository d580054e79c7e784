/* Making a move in a Lua game by picking its view's items, and buttons for the words that no item
 * offers. */
#ifndef MEADOW_PICKING_H
#define MEADOW_PICKING_H

#include "picks.h"
#include "targets.h"

/* Starts zeroed. */
struct picking {
    char so_far[VIEW_MAX_MOVE_BYTES + 1];
    size_t first_button; /* Where the page of buttons starts, if they do not all fit. */
    bool is_fresh;       /* The choice has changed, so the cursor should go to where it is made. */
};

/* A view's items are numbered in the order that they are drawn. NULL past the last. */
const Meadow__ViewItem *picking_item(const Meadow__View *view, size_t number);
/* The action of an item's target. */
void picking_item_action(size_t number, char action[TARGET_TEXT_SIZE]);
/* Whether a pick is among the words so far. */
bool picking_holds(const char *so_far, const char *pick);

/* Returns whether anything had been picked. */
bool picking_restart(struct picking *picking);
/* What the player can pick now, in `arena`: nothing unless it is their turn. It may move the focus.
 */
struct picks picking_find(struct picking *picking, const meadow_room *room, struct targets *targets,
                          struct arena *arena);
/* How many rows of that width the buttons take, up to `most`. */
int picking_button_rows(const struct picks *picks, int width, int most);
void picking_draw_buttons(const struct picking *picking, const struct picks *picks,
                          struct targets *targets, struct area area);

bool picking_owns(const char *action);
/* Takes such an action. If that leaves one move, gives it and keeps the words as they were, so that
 * the same action gives it again. Otherwise NULL. */
const char *picking_act(struct picking *picking, const meadow_room *room, const char *action);

#endif
