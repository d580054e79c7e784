/* Arenas that are used again, because a new one is slow under AddressSanitizer. */
#ifndef MEADOW_SCRATCH_H
#define MEADOW_SCRATCH_H

#include "arena.h"

struct arena scratch_borrow(void);
void scratch_return(struct arena *arena);

#endif
