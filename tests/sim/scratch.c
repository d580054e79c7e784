#include "scratch.h"

static struct arena spares[16];
static size_t spare_count;

struct arena scratch_borrow(void) {
    return spare_count ? spares[--spare_count] : (struct arena){0};
}

void scratch_return(struct arena *arena) {
    arena_reset(arena);
    if (spare_count < COUNT_OF(spares))
        spares[spare_count++] = *arena;
    else
        arena_free(arena);
}
