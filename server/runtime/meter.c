#include "meter.h"

static const uint64_t DURATIONS_NS[HISTOGRAM_BOUNDS] = {
    100000,   250000,    500000,    1000000,   2500000,    5000000,    10000000,   25000000,
    50000000, 100000000, 250000000, 500000000, 1000000000, 2500000000, 5000000000, 10000000000};
static const uint64_t SIZES[HISTOGRAM_BOUNDS] = {0,   1,   2,   4,    8,    16,   32,   64,
                                                 128, 256, 512, 1024, 2048, 4096, 8192, 16384};

void histogram_add(struct histogram *histogram, uint64_t value, uint64_t times) {
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && value > histogram->bounds[bucket]) bucket++;
    histogram->counts[bucket] += times;
    histogram->sum += value * times;
}

void meter_start(struct meter *meter) {
    *meter = (struct meter){.commit_ns.bounds = DURATIONS_NS,
                            .batch_moves.bounds = SIZES,
                            .move_ns.bounds = DURATIONS_NS,
                            .lag_ns.bounds = DURATIONS_NS};
}

void meter_note_moves(struct meter *meter, uint64_t moves, uint64_t arrived_ns) {
    if (moves == meter->moves_seen) return;
    struct move_groups *batch = &meter->gathering;
    if (batch->count < METER_MAX_GROUPS) {
        batch->groups[batch->count].arrived_ns = arrived_ns;
        batch->groups[batch->count++].moves = 0;
    }
    batch->groups[batch->count - 1].moves += moves - meter->moves_seen;
    meter->moves_seen = moves;
}

void meter_commit_started(struct meter *meter, uint64_t now_ns) {
    meter->commit_started_ns = now_ns;
    meter->committing = meter->gathering;
    meter->gathering.count = 0;
}

void meter_commit_ended(struct meter *meter, uint64_t durable_ns, uint64_t sent_ns) {
    const struct move_groups *batch = &meter->committing;
    uint64_t moves = 0;
    for (size_t i = 0; i < batch->count; i++) {
        histogram_add(&meter->move_ns, sent_ns - batch->groups[i].arrived_ns,
                      batch->groups[i].moves);
        moves += batch->groups[i].moves;
    }
    histogram_add(&meter->batch_moves, moves, 1);
    histogram_add(&meter->commit_ns, durable_ns - meter->commit_started_ns, 1);
}
