/* Puts a mirrored room into words, for people and for programs. The mirror must have had a State.
 * `elapsed_ms` is the time since its last event, for the running clock. */
#ifndef MEADOW_MIRROR_OUTPUT_H
#define MEADOW_MIRROR_OUTPUT_H

#include "mirror.h"

#include <jansson.h>

/* The block of lines that `meadow watch` and /watch stream: the last move, the exact board text,
 * scores, clocks, and the status line. A Lua game has the last event's lines of its log, and its
 * view for a board. Release with free. */
char *mirror_text(const struct mirror *mirror, uint64_t elapsed_ms);
/* Whose turn it is, what the room waits for, or the result. No newline. Release with free. */
char *mirror_status(const struct mirror *mirror);

/* Whether a contest that ended for this reason, with no winner, was called off and not drawn. */
bool mirror_is_called_off(const char *reason);

/* The `state` object. `you` is a seat or MIRROR_NO_SEAT, and `invite` may be NULL. */
json_t *mirror_json(const struct mirror *mirror, uint64_t elapsed_ms, int you, const char *invite);
/* The `log` object for one line of `mirror->given->log`. */
json_t *mirror_log_json(const struct mirror *mirror, size_t line);
json_t *mirror_line_json(const Meadow__LogLine *line, const struct view_seats *names);
/* Sets `board`, `view` and `data` from the State of a Lua game, and `scores` if its view has them.
 */
void mirror_set_view_json(json_t *object, const Meadow__State *state);
/* Adds `ranks` to the `result` object of a Lua game. It is null for one that was called off. */
void mirror_set_ranks_json(json_t *object, const Meadow__Result *result);
/* The part of a `state` that is worth showing the board again for: a player who comes and goes
 * changes none of it. Returns a new reference. */
json_t *mirror_lasting_json(json_t *state);
/* A room in a list, for `meadow rooms` and /api/rooms alike. Leaves out its `state`. */
json_t *mirror_summary_json(const Meadow__RoomSummary *summary);

#endif
