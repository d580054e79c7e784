/* Short texts built piece by piece and passed by value. What does not fit is cut. */
#ifndef MEADOW_PHRASE_H
#define MEADOW_PHRASE_H

#include "meadow.h"

#include <stdarg.h>

enum { PHRASE_SIZE = 800 };

struct phrase {
    char text[PHRASE_SIZE];
};

struct phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
struct phrase phrase_of_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));
/* Appends, with `separator` between if there was text already. */
void phrase_add(struct phrase *phrase, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* "5+3", as --clock takes it, or "untimed" for a base of 0. */
struct phrase phrase_clock(uint32_t base_ms, uint32_t increment_ms);
/* The same for the `clock` part of some data. */
struct phrase phrase_clock_of(const meadow_data *data);
/* "4:07", rounded up so that 0:00 means that the time is gone. */
struct phrase phrase_time_left(uint32_t left_ms);
/* The local date, as "2030-01-31". */
struct phrase phrase_date(int64_t unix_s);
/* The result in a game's record, such as "north wins (line)". */
struct phrase phrase_result(const meadow_data *record);
/* The name of the winner in a game's record, or NULL. */
const char *phrase_winner(const meadow_data *record);
/* A move with its name if it has one, such as "2 rose". */
struct phrase phrase_move(const meadow_game *game, const char *move);
/* How to type a move. For a game that is newer than the client, it lists them. */
struct phrase phrase_move_help(const meadow_board *board);
/* "SBoard in lawn, 5+3, rated, target 10" */
struct phrase phrase_room(const meadow_room *room);

#endif
