/* Finished games as JSON. Each function returns a new reference. */
#ifndef MEADOW_HTTP_RECORD_JSON_H
#define MEADOW_HTTP_RECORD_JSON_H

#include "record.h"

#include <jansson.h>

/* For a list: needs no history. */
json_t *json_of_listed_game(const Meadow__GameRecord *record);
/* For a whole record, which has been replayed if its game is built in. Returns NULL, and fills
 * `error`, if it cannot be shown. */
json_t *json_of_record(const Meadow__GameRecord *record, struct game_error *error);
/* One position of a built-in game, or of a Lua game. */
json_t *json_of_position(const Meadow__GameRecord *record, const struct record_replay *replay,
                         size_t ply);
json_t *json_of_frame(const Meadow__GameRecord *record, const Meadow__Frame *frame);

#endif
