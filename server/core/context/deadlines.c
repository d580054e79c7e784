#include "deadlines.h"

static struct deadline **slots(const struct buffer *heap) {
    return (struct deadline **)(void *)heap->data;
}

static size_t count(const struct buffer *heap) {
    return heap->size / sizeof(struct deadline *);
}

static struct deadline *at(const struct buffer *heap, size_t slot) {
    return slots(heap)[slot - 1];
}

static void put(struct buffer *heap, size_t slot, struct deadline *deadline) {
    slots(heap)[slot - 1] = deadline;
    deadline->slot = slot;
}

static void sift(struct buffer *heap, size_t slot, struct deadline *deadline) {
    for (; slot > 1 && at(heap, slot / 2)->due_ms > deadline->due_ms; slot /= 2)
        put(heap, slot, at(heap, slot / 2));
    for (size_t child; (child = 2 * slot) <= count(heap); slot = child) {
        if (child < count(heap) && at(heap, child + 1)->due_ms < at(heap, child)->due_ms) child++;
        if (at(heap, child)->due_ms >= deadline->due_ms) break;
        put(heap, slot, at(heap, child));
    }
    put(heap, slot, deadline);
}

void deadline_set(struct buffer *heap, struct deadline *deadline, uint64_t due_ms) {
    deadline->due_ms = due_ms;
    if (due_ms != CORE_NEVER) {
        if (!deadline->slot) buffer_extend(heap, sizeof deadline);
        sift(heap, deadline->slot ? deadline->slot : count(heap), deadline);
    } else if (deadline->slot) {
        struct deadline *last = at(heap, count(heap));
        heap->size -= sizeof last;
        if (last != deadline) sift(heap, deadline->slot, last);
        deadline->slot = 0;
    }
}

struct deadline *deadline_first(const struct buffer *heap) {
    return heap->size ? at(heap, 1) : NULL;
}
