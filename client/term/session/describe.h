/* Puts rooms, records and their parts into the words and JSON that several places show. */
#ifndef MEADOW_DESCRIBE_H
#define MEADOW_DESCRIBE_H

#include "meadow.h"
#include "short_text.h"

#include <jansson.h>

#define DESCRIBE_RANDOM_BOTS "The server's bots play this game at random, whatever their level."
#define DESCRIBE_LOOPBACK                                                                          \
    "That address is loopback, so it works only on this machine or through a tunnel.\n"

/* Whether `name` may move in a room of a list, which may be NULL. */
bool describe_is_turn_of(const meadow_data *room, const char *name);
/* The `clock` part of some data: "5+3" or "30s+0" as for --clock, "10s a move", or "untimed". */
struct short_text describe_clock_in(const meadow_data *data);
/* "4:07", rounded up so that 0:00 means that the time is gone. */
struct short_text describe_time_left(uint32_t left_ms);
/* The local date, as "2030-01-31". */
struct short_text describe_date(int64_t unix_s);
/* The result in a game's record, such as "north wins (line)". */
struct short_text describe_result(const meadow_data *record);
/* A move with its name if it has one, such as "2 rose". */
struct short_text describe_move(const meadow_game *game, const char *move);
/* How to type a move. For a game whose rules the client lacks, it lists them, or the first few. */
struct short_text describe_move_help(const meadow_board *board);
/* A player's score in a Lua game's view, or empty if it gives none. */
struct short_text describe_view_score(const meadow_board *board, int player);
/* "SBoard in lawn, 5+3, rated, target 10" */
struct short_text describe_room(const meadow_room *room);
/* "Tally of 3 seasons: daisy 4, rose 2; north 5, south 1", or empty. */
struct short_text describe_tally(const meadow_room *room);
/* How a friend joins, in lines. */
struct short_text describe_invitation(const meadow_client *client, const meadow_room *room);

/* Every field of `data`. */
json_t *describe_fields(const meadow_data *data);
/* The same, as a JSON line of the given type. */
json_t *describe_as_json(const char *type, const meadow_data *data);
/* The `clock` part of `data`, or null. */
json_t *describe_clock_json(const meadow_data *data);
json_t *describe_result_json(const meadow_data *record);
/* From a line of a board's log. */
json_t *describe_log_json(const meadow_data *line);

#endif
