/* The processes below this one, as Linux shows them. Elsewhere there seem to be none. */
#ifndef MEADOW_DESCENDANTS_H
#define MEADOW_DESCENDANTS_H

#include <stddef.h>
#include <stdint.h>

enum { DESCENDANTS_MOST_COUNTED = 256 };

/* Totals over those that are alive. */
struct usage {
    size_t processes;
    uint64_t resident_bytes;
    uint64_t running_ns, queued_ns; /* On a core, and waiting for one. */
};

/* From now on an orphan stays a descendant. */
void descendants_adopt(void);
struct usage descendants_measure(void);
/* Kills and reaps them all, whatever session they have moved to. */
void descendants_end(void);

#endif
