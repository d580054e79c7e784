/* Alpha-beta search, for games with no secrets and no dice. It takes every other seat to be playing
 * against the bot, and judges an unfinished position by the view's scores. */
#ifndef MEADOW_BOT_LOOKAHEAD_H
#define MEADOW_BOT_LOOKAHEAD_H

#include "search.h"

enum { LOOKAHEAD_MAX_DEPTH = 32 };

/* Looks ever deeper until the search is spent or dice are rolled. Puts the best choice first, and
 * drops those that are sure to lose, unless all are. True if it saw to the end of the game, so that
 * the first choice cannot be bettered. Without `uses_scores` it looks only for that. */
bool lookahead(struct search *search, int max_depth, bool uses_scores);

#endif
