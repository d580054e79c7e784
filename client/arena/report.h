/* What a league came to, once every game has its outcome. */
#ifndef MEADOW_REPORT_H
#define MEADOW_REPORT_H

#include "results.h"
#include "standings.h"

/* Fills a place for each entrant, best first. Those with equal points share a rank. */
void report_rank(const struct league *league, const struct outcome *outcomes, struct place *places);
/* The table, then each entrant's forfeits by cause. */
void report_print(const struct league *league, const struct outcome *outcomes,
                  const struct place *places);
void report_print_json(const struct league *league, const struct place *places);
/* standings.csv and games.csv. */
bool report_write(const char *folder, const struct league *league, const struct outcome *outcomes,
                  const struct place *places, char error[MEADOW_ERROR_SIZE]);

#endif
