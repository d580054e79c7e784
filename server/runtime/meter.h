/* Times commits, moves and passes of the loop. Moves are timed in groups, one for each pass, so a
 * move itself costs nothing. Reads no clock: times are passed in. */
#ifndef MEADOW_METER_H
#define MEADOW_METER_H

#include <stddef.h>
#include <stdint.h>

enum { HISTOGRAM_BOUNDS = 16, METER_MAX_GROUPS = 64 };

struct histogram {
    const uint64_t *bounds; /* HISTOGRAM_BOUNDS of them, rising. */
    /* Up to each bound from the one before, then the rest. */
    uint64_t counts[HISTOGRAM_BOUNDS + 1];
    uint64_t sum;
};

/* The moves of one batch. Past the last group, moves are taken to be as old as it is. */
struct move_groups {
    size_t count;
    struct {
        uint64_t arrived_ns, moves;
    } groups[METER_MAX_GROUPS];
};

struct meter {
    struct histogram commit_ns, batch_moves, move_ns, lag_ns;
    uint64_t moves_seen, commit_started_ns;
    struct move_groups gathering, committing;
};

void meter_start(struct meter *meter);
/* `moves` is the core's running total. Those that are new came at `arrived_ns`. */
void meter_note_moves(struct meter *meter, uint64_t moves, uint64_t arrived_ns);
void meter_commit_started(struct meter *meter, uint64_t now_ns);
void meter_commit_ended(struct meter *meter, uint64_t durable_ns, uint64_t sent_ns);
void histogram_add(struct histogram *histogram, uint64_t value, uint64_t times);

#endif
