/* Latencies in fixed memory, to within 2%. */
#ifndef MEADOW_LOAD_LATENCY_H
#define MEADOW_LOAD_LATENCY_H

#include <stdint.h>
#include <stdio.h>

enum { LATENCY_STEPS = 64, LATENCY_OCTAVES = 32 };

/* Starts zeroed. */
struct latency {
    uint64_t count, max_us;
    uint64_t buckets[LATENCY_OCTAVES * LATENCY_STEPS];
};

void latency_add(struct latency *latency, uint64_t us);
/* What `fraction` of the samples do not exceed. Errs upwards. 0 with no samples. */
double latency_percentile_ms(const struct latency *latency, double fraction);
/* The most that a sample in this bucket can be. */
double latency_bucket_ms(size_t bucket);
/* One bar for each doubling. */
void latency_draw(const struct latency *latency, FILE *out);

#endif
