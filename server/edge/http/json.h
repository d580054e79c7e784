/* The JSON that the routes and the event stream give. Each function returns a new reference. */
#ifndef MEADOW_HTTP_JSON_H
#define MEADOW_HTTP_JSON_H

#include "mirror.h"

#include <jansson.h>

/* The client's `state` object, with what it takes to draw the room without knowing the rules. */
json_t *json_of_room(const struct mirror *mirror, uint64_t elapsed_ms);
/* A room whose summary has a State gets json_of_room as its `state`. */
json_t *json_of_rooms(const Meadow__RoomList *list);
/* `with_states` adds each position. Returns NULL, and fills `error`, if the rules reject it. */
json_t *json_of_record(const Meadow__GameRecord *record, bool with_states,
                       struct game_error *error);
json_t *json_of_leaderboard(const Meadow__Leaderboard *leaderboard);
/* As the client's lines of these types. NULL if their text is not UTF-8. */
json_t *json_of_chat(const Meadow__Chat *chat);
json_t *json_of_notice(const Meadow__Notice *notice);
json_t *json_of_left(const Meadow__Left *left);
/* The games that this server has. */
json_t *json_of_games(void);

#endif
