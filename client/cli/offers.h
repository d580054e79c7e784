/* The other player's offer of a draw or of another game. */
#ifndef MEADOW_OFFERS_H
#define MEADOW_OFFERS_H

#include "meadow.h"

enum offer { OFFER_NONE, OFFER_DRAW, OFFER_REMATCH };

/* The kind that a word such as "draw" names. */
enum offer offers_named(const char *word);
/* What awaits this player's answer. `room` may be NULL. `which` is NULL for any offer, or else
 * must name its kind or its maker. */
enum offer offers_find(const meadow_room *room, const char *which);

#endif
