/* A min-heap of deadlines that live inside their owners. */
#ifndef MEADOW_DEADLINES_H
#define MEADOW_DEADLINES_H

#include "host.h"

/* Starts zeroed, which is unset. */
struct deadline {
    uint64_t due_ms;
    size_t slot; /* 1 + its index in the heap, or 0. */
};

/* `heap` holds pointers. CORE_NEVER unsets. */
void deadline_set(struct buffer *heap, struct deadline *deadline, uint64_t due_ms);
/* NULL if none is set. */
struct deadline *deadline_first(const struct buffer *heap);

#endif
