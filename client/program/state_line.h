/* The `state` line that a program reads. Writing it is most of what a league spends on a move. */
#ifndef MEADOW_STATE_LINE_H
#define MEADOW_STATE_LINE_H

#include "buffer.h"
#include "meadow.h"

/* Appends it, with its newline. `move_ms`, unless 0, is shown in place of the room's time limits.
 */
void state_line_print(struct buffer *out, const meadow_room *room, uint32_t move_ms);

#endif
