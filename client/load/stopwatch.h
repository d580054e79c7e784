/* Remembers when each recent move was due, so that whoever receives it can time it. It may live in
 * a file, which lets spectators in another process on this machine time the players' moves. */
#ifndef MEADOW_LOAD_STOPWATCH_H
#define MEADOW_LOAD_STOPWATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct stopwatch {
    uint8_t *memory;
    size_t laps; /* How many moves are kept for each room. */
    size_t size;
};

/* `path` may be NULL. A spectator can lag far behind, so `watched` keeps more moves. On failure
 * sets errno, to EEXIST for a file that holds something else. */
bool stopwatch_open(struct stopwatch *stopwatch, const char *path, size_t rooms, bool watched);
void stopwatch_close(struct stopwatch *stopwatch);

/* `move_number` tells a game's moves apart, and must be known to all who see the move. */
void stopwatch_start(struct stopwatch *stopwatch, size_t room, const char *game_id,
                     uint32_t move_number, int64_t due_us);
/* 0 if the move is not remembered. */
int64_t stopwatch_due_us(const struct stopwatch *stopwatch, size_t room, const char *game_id,
                         uint32_t move_number);

#endif
