/* Notices when a file has been saved, whether it was written in place or replaced. */
#ifndef MEADOW_SAVES_H
#define MEADOW_SAVES_H

#include <stdbool.h>
#include <sys/stat.h>

struct saves {
    const char *path;
    struct stat seen;
    bool unsettled;
};

struct saves saves_watch(const char *path);
/* Ask at intervals. True once for each save, when the file has stood still for one of them: an
 * editor may empty it, or move it away, before it writes. */
bool saves_happened(struct saves *saves);

#endif
