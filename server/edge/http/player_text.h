/* A player's page, for a terminal. */
#ifndef MEADOW_HTTP_PLAYER_TEXT_H
#define MEADOW_HTTP_PLAYER_TEXT_H

#include "buffer.h"
#include "meadow.pb-c.h"

void player_text(struct buffer *out, const Meadow__Profile *profile, const Meadow__GameList *games);

#endif
