/* Sends the player's moves: at once, when their turn comes, or once they have confirmed. */
#ifndef MEADOW_MOVES_H
#define MEADOW_MOVES_H

#include "short_text.h"

#include <stdbool.h>

struct session;

struct confirmation {
    bool wanted;            /* For each move. */
    struct short_text move; /* The one that awaits it, or empty. */
};

/* Deals with the line in hand. Giving the move that awaits confirmation again confirms it. */
void moves_play(struct session *session, const char *move);
/* The move that awaits confirmation, or NULL. It lapses with the turn. */
const char *moves_unconfirmed(const struct session *session);
void moves_drop_unconfirmed(struct session *session);

#endif
