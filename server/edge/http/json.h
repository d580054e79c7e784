/* The JSON that the routes and the event stream give. Each function returns a new reference. */
#ifndef MEADOW_HTTP_JSON_H
#define MEADOW_HTTP_JSON_H

#include "mirror.h"
#include "record.h"

#include <jansson.h>

/* The client's `state` object, with what it takes to draw the room without knowing the rules. */
json_t *json_of_room(const struct mirror *mirror, uint64_t elapsed_ms);
/* A room whose summary has a State gets json_of_room as its `state`. */
json_t *json_of_summary(const Meadow__RoomSummary *summary);
/* For a record that has been replayed. Returns NULL, and fills `error`, if it cannot be shown. */
json_t *json_of_record(const Meadow__GameRecord *record, struct game_error *error);
json_t *json_of_position(const Meadow__GameRecord *record, const struct record_replay *replay,
                         size_t ply);
/* As the client's lines of these types. NULL if their text is not UTF-8. */
json_t *json_of_chat(const Meadow__Chat *chat);
json_t *json_of_notice(const Meadow__Notice *notice);
json_t *json_of_left(const Meadow__Left *left);
/* The games that this server has. */
json_t *json_of_games(void);

#endif
