/* Monte Carlo search, for any game: it tries each choice, and plays on from there at random. */
#ifndef MEADOW_BOT_PLAYOUTS_H
#define MEADOW_BOT_PLAYOUTS_H

#include "search.h"

/* Whether a playout reached the end of the game within its share of the work. */
bool playouts_can_finish(struct search *search);
/* Spends the rest of the search, and puts the best choice first. A playout that is too long for its
 * share is judged by the view's scores. */
void playouts_choose(struct search *search);

#endif
