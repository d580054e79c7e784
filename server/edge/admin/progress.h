/* Says on stderr how long work is going, once a second, so quick work says nothing. */
#ifndef MEADOW_PROGRESS_H
#define MEADOW_PROGRESS_H

#include <stdint.h>

struct progress {
    const char *doing;
    uint64_t started_ms, next_ms;
};

struct progress progress_start(const char *doing);
/* `context` is a struct progress. A `total` of 0 is unknown. */
void progress_report(void *context, uint64_t done, uint64_t total);

#endif
