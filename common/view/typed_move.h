/* Finds the legal move that someone typed. */
#ifndef MEADOW_TYPED_MOVE_H
#define MEADOW_TYPED_MOVE_H

#include <stddef.h>

enum { TYPED_MOVE_MAX_BYTES = 256 }; /* Anything longer is unknown. */

enum typed_move { TYPED_MOVE_FOUND, TYPED_MOVE_UNKNOWN, TYPED_MOVE_AMBIGUOUS };

/* Takes any bytes. Looks for the move as spelled, then whatever its case and the width of its gaps,
 * then without its spaces. The first of those ways that fits any move decides. */
enum typed_move typed_move_find(char *const *legal, size_t legal_count, const char *typed,
                                size_t length, size_t *index);

#endif
