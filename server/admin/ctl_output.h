/* What meadowctl prints. */
#ifndef MEADOW_CTL_OUTPUT_H
#define MEADOW_CTL_OUTPUT_H

#include "admin.pb-c.h"

#include <stdbool.h>

/* Takes a reply without an error. With `json`, prints one object, or one for each row of a list. */
void ctl_print_reply(const Meadow__AdminReply *reply, bool json);

/* Says on stderr how long work is going, once a second, so quick work says nothing. */
struct progress {
    const char *doing;
    uint64_t started_ms, next_ms;
};

struct progress progress_start(const char *doing);
/* `context` is a struct progress. A `total` of 0 is unknown. */
void progress_report(void *context, uint64_t done, uint64_t total);

#endif
