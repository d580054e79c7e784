/* The server's levels, played from this side so that they take any seat and any start. A client has
 * no rules for a Lua game, so for one this keeps its own copy of the match. */
#ifndef MEADOW_LEVELS_H
#define MEADOW_LEVELS_H

#include "league.h"
#include "live_match.h"

struct levels {
    const struct league *league;
    bool has_copy;
    struct live_match copy;
    struct match_news news;
    uint64_t random;
};

/* `dice_seed` is the one that the server gave the game. Free them whether or not this succeeds. */
bool levels_start(struct levels *levels, const struct league *league, const struct fixture *fixture,
                  const uint8_t dice_seed[DICE_SEED_BYTES]);
/* Takes each move that the server has accepted. False if the rules now fail on it. */
bool levels_follow(struct levels *levels, int seat, const char *move);
/* For the seat of `room`'s client, which must be able to move. Release with free. */
char *levels_choose(struct levels *levels, const char *level, const meadow_room *room);
void levels_free(struct levels *levels);

#endif
