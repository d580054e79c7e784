/* Edmonds' blossom algorithm, for a largest matching in any graph. Pure. */
#ifndef MEADOW_MATCHING_H
#define MEADOW_MATCHING_H

#include <stdbool.h>

enum { UNMATCHED = -1 };

typedef bool matching_allows(const void *context, int one, int other);

void matching_join(int *mates, int one, int other);
/* Adds pairs to the matching in `mates` until no more can be. Whoever has a mate keeps one, and it
 * prefers new mates whose numbers are close. */
void matching_enlarge(int *mates, int count, matching_allows *allows, const void *context);

#endif
