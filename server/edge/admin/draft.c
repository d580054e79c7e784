#include "draft.h"

#include "buffer.h"
#include "durable_file.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char name[PATH_MAX];
/* Held until the end: closing it would drop the locks that SQLite has on the file. */
static volatile sig_atomic_t descriptor = -1;

void draft_discard(void) {
    if (*name) unlink(name);
    if (descriptor >= 0) close(descriptor);
    *name = '\0';
    descriptor = -1;
}

static void on_interruption(int number) {
    draft_discard();
    signal(number, SIG_DFL);
    raise(number);
}

const char *draft_start(const char *path) {
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    /* One that is ignored, as under nohup, stays so. */
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], SIG_IGN) != SIG_IGN) signal(endings[i], on_interruption);
    snprintf(name, sizeof name, "%s.partial-XXXXXX", path);
    descriptor = mkstemp(name);
    if (descriptor >= 0) return name;
    *name = '\0';
    return NULL;
}

bool draft_publish(const char *path) {
    return fsync(descriptor) == 0 && durable_publish(name, path, false);
}
