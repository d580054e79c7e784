/* Plays one game of a league on its server, with a client for each seat. The room has no clock: the
 * referee times the programs itself, so that they are charged for nothing but their own turns. */
#ifndef MEADOW_REFEREE_H
#define MEADOW_REFEREE_H

#include "league.h"

enum { VENUE_KEY_SIZE = 33 };

struct venue {
    const char *server;
    const char *folder;            /* For records and stderr, as in results.h. */
    char key[VENUE_KEY_SIZE];      /* From which the entrants' keys come. */
    char dice_key[VENUE_KEY_SIZE]; /* The server's rooms.dice_key. */
};

/* Returns once the record is on disk. A forfeit is no failure. */
bool referee_game(const struct league *league, const struct venue *venue,
                  const struct fixture *fixture, char error[MEADOW_ERROR_SIZE]);

#endif
