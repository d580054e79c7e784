/* A tournament's standings, for curl. */
#ifndef MEADOW_HTTP_TOURNAMENT_TEXT_H
#define MEADOW_HTTP_TOURNAMENT_TEXT_H

#include "buffer.h"
#include "meadow.pb-c.h"

void tournament_text(struct buffer *out, const Meadow__TournamentPage *places,
                     const Meadow__TournamentPage *acts);

#endif
