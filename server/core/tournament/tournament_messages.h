/* A tournament as the protocol describes it. The messages point into it. */
#ifndef MEADOW_TOURNAMENT_MESSAGES_H
#define MEADOW_TOURNAMENT_MESSAGES_H

#include "tournament.h"

/* `reader` may be NO_ENTRANT. */
Meadow__Tournament *describe_tournament(const struct tournament *tournament, uint16_t reader,
                                        struct arena *arena);
Meadow__TournamentPage *describe_tournament_page(struct tournament *tournament, uint16_t reader,
                                                 Meadow__GetTournament__Part part, size_t skip,
                                                 struct arena *arena);

#endif
