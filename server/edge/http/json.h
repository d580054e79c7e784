/* The JSON that the routes and the event stream give. Each function returns a new reference. */
#ifndef MEADOW_HTTP_JSON_H
#define MEADOW_HTTP_JSON_H

#include "mirror.h"

#include <jansson.h>

/* The client's `state` object, with what it takes to draw the room without knowing the rules. */
json_t *json_of_room(const struct mirror *mirror, uint64_t elapsed_ms);
/* NULL if there is no State, or it cannot be read. */
json_t *json_of_state(const Meadow__State *state);
/* A room whose summary has a State gets json_of_room as its `state`. */
json_t *json_of_summary(const Meadow__RoomSummary *summary);
/* As the client's lines of these types. NULL if their text is not UTF-8. */
json_t *json_of_chat(const Meadow__Chat *chat);
json_t *json_of_notice(const Meadow__Notice *notice);
json_t *json_of_left(const Meadow__Left *left);

/* The parts of a room that a finished game has too. */

/* Someone who played in a game, whether or not they are still seated. */
struct participant {
    const char *name, *forfeit;
    bool bot;
    int32_t score, rating_change;
    uint32_t rating;  /* With the change. */
    int64_t clock_ms; /* -1 for none. */
};

json_t *json_of_participant(const struct participant *who);
json_t *json_of_grid(const struct game *game, const struct game_state *state);
/* Only for a Lua game. */
json_t *json_of_log(const struct mirror *mirror, size_t first_line);
void json_add_history(json_t *object, const struct mirror *mirror, size_t first_ply);

#endif
