/* Plays the games of a league that lack an outcome, each in a process of its own. */
#ifndef MEADOW_JOBS_H
#define MEADOW_JOBS_H

#include "results.h"

enum { MAX_JOBS = 256, JOBS_FAILED = -1 };

struct jobs_orders {
    size_t at_once;
    const char *folder; /* NULL to keep no records. */
    const char *http;   /* Or NULL. */
};

/* Starts and ends the server. Returns once nothing is left running: 0 if every game has been
 * played, the number of a signal that stopped it, or JOBS_FAILED. */
int jobs_run(const struct league *league, const struct jobs_orders *orders,
             struct outcome *outcomes, char error[MEADOW_ERROR_SIZE]);

#endif
