/* Writes the JSON for a list or a finished game, a little at a time. All of a replay's positions
 * would take milliseconds, and every move would wait for them. */
#ifndef MEADOW_HTTP_JSON_WRITER_H
#define MEADOW_HTTP_JSON_WRITER_H

#include "buffer.h"
#include "game_wire.h"

struct json_writer;

/* Copies a Reply that holds rooms, a leaderboard or a game. `with_states` adds each position to a
 * game. Returns NULL, and fills `error`, if the rules reject it. */
struct json_writer *json_writer_open(const Meadow__Reply *reply, bool with_states,
                                     struct game_error *error);
/* Returns NULL until the text is whole. It lasts as long as the writer. */
const struct buffer *json_writer_step(struct json_writer *writer);
void json_writer_free(struct json_writer *writer);

#endif
