#include "latency.h"

#include "buffer.h"

#include <inttypes.h>

enum { BAR_COLUMNS = 40 };

/* The first two octaves count single microseconds, and each later one has steps twice as wide. */
static size_t bucket_of(uint64_t us) {
    size_t shift = 0;
    while (us >> shift >= 2 * LATENCY_STEPS) shift++;
    size_t bucket = shift * LATENCY_STEPS + (size_t)(us >> shift);
    return bucket < LATENCY_OCTAVES * LATENCY_STEPS ? bucket : LATENCY_OCTAVES * LATENCY_STEPS - 1;
}

static uint64_t start_us(size_t bucket) {
    size_t shift = bucket < 2 * LATENCY_STEPS ? 0 : bucket / LATENCY_STEPS - 1;
    return (uint64_t)(bucket - shift * LATENCY_STEPS) << shift;
}

void latency_add(struct latency *latency, uint64_t us) {
    latency->buckets[bucket_of(us)]++;
    latency->count++;
    if (us > latency->max_us) latency->max_us = us;
}

double latency_percentile_ms(const struct latency *latency, double fraction) {
    uint64_t below = 0, us = latency->max_us;
    for (size_t bucket = 0; bucket < COUNT_OF(latency->buckets); bucket++) {
        below += latency->buckets[bucket];
        if ((double)below < fraction * (double)latency->count) continue;
        if (start_us(bucket + 1) - 1 < us) us = start_us(bucket + 1) - 1;
        break;
    }
    return (double)us / 1000;
}

double latency_bucket_ms(size_t bucket) {
    return (double)(start_us(bucket + 1) - 1) / 1000;
}

void latency_draw(const struct latency *latency, FILE *out) {
    uint64_t counts[LATENCY_OCTAVES] = {0}, most = 0, drawn = 0;
    for (size_t bucket = 0; bucket < COUNT_OF(latency->buckets); bucket++) {
        uint64_t count = counts[bucket / LATENCY_STEPS] += latency->buckets[bucket];
        if (count > most) most = count;
    }
    for (size_t octave = 0; octave < LATENCY_OCTAVES && most && drawn < latency->count; octave++) {
        drawn += counts[octave];
        if (drawn == 0) continue;
        fprintf(out, "  < %9.3f ms %9" PRIu64 " ",
                (double)start_us((octave + 1) * LATENCY_STEPS) / 1000, counts[octave]);
        for (uint64_t i = (counts[octave] * BAR_COLUMNS + most - 1) / most; i > 0; i--)
            fputc('#', out);
        fputc('\n', out);
    }
}
