/* The State of a Lua game, kept current from its Moved events without knowing the rules. Each is
 * owned: release it with meadow__state__free_unpacked. Its text is clean, its `board` is empty, and
 * it always has a `history`, which starts at `first_ply`. */
#ifndef MEADOW_SCRIPTED_STATE_H
#define MEADOW_SCRIPTED_STATE_H

#include "meadow.pb-c.h"
#include "view.h"

/* The log keeps this many of its latest lines, or all that one event brought. */
enum { SCRIPTED_LOG_LINES = 200 };

/* `former` is the room's last, or NULL. Its log goes on if the game is the same. `new_lines` is set
 * to the number of lines at the end of the log that `former` did not have. */
Meadow__State *scripted_state_copy(const Meadow__State *state, const Meadow__State *former,
                                   size_t *new_lines);
/* Takes the ply, move, view, legal moves, log and result. The move's lines end the log. */
void scripted_state_advance(Meadow__State *state, const Meadow__Moved *moved);

/* These take any State. */

/* NULL if it has none, or none that can be read. */
Meadow__View *scripted_state_view(const Meadow__State *state, struct arena *arena);
/* What `@N` stands for. Borrows from `state`. */
struct view_seats scripted_state_names(const Meadow__State *state);
/* Appends the view as whole lines, and leaves `out` a string. */
void scripted_state_print_view(struct buffer *out, const Meadow__State *state);
/* Appends a line of the log with its names filled in, and no newline. */
void scripted_state_print_line(struct buffer *out, const Meadow__State *state, size_t line);

/* One position of a finished game, as its State. Only the last has more history than its own move.
 */
Meadow__State *scripted_state_of_frame(const Meadow__GameRecord *record,
                                       const Meadow__Frame *frame);

#endif
