#include "progress.h"

#include <stdio.h>
#include <uv.h>

enum { PROGRESS_EVERY_MS = 1000 };

static uint64_t now_ms(void) {
    return uv_hrtime() / 1000000;
}

struct progress progress_start(const char *doing) {
    return (struct progress){doing, now_ms(), now_ms() + PROGRESS_EVERY_MS};
}

void progress_report(void *context, uint64_t done, uint64_t total) {
    struct progress *progress = context;
    uint64_t now = now_ms();
    if (now < progress->next_ms) return;
    progress->next_ms = now + PROGRESS_EVERY_MS;
    fprintf(stderr, "%s: %llu%s\n", progress->doing,
            (unsigned long long)(total ? done * 100 / total : (now - progress->started_ms) / 1000),
            total ? "%" : " s");
}
