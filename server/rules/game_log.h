/* The latest of what a scripted game has told its players. */
#ifndef MEADOW_GAME_LOG_H
#define MEADOW_GAME_LOG_H

#include "arena.h"
#include "meadow.pb-c.h"
#include "script_match.h"

/* `log` holds each line as its ply in two bytes, lowest first; 1 + its seat, or 0 for everyone; and
 * its text with a NUL. That is also how it is stored. */
void game_log_add(struct buffer *log, uint32_t ply, const struct script_log *said);
/* As position_log. The lines point into `log`. */
size_t game_log_read(const struct buffer *log, int seat, uint32_t first_ply, struct arena *arena,
                     Meadow__LogLine ***lines);
bool game_log_is_sound(struct bytes stored);

#endif
