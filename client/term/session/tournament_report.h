/* A tournament's lists, gathered from their pages. */
#ifndef MEADOW_TOURNAMENT_REPORT_H
#define MEADOW_TOURNAMENT_REPORT_H

#include "buffer.h"
#include "meadow.h"
#include "short_text.h"

enum { REPORT_PARTS = MEADOW_TOURNAMENT_ACTS + 1 };

enum report_scope {
    REPORT_ACTS,
    REPORT_STANDINGS,    /* And the acts. */
    REPORT_LATEST_GAMES, /* And the pairings that began last. */
    REPORT_ALL_GAMES,
};

/* Starts zeroed. */
struct tournament_report {
    struct short_text subject; /* As the library takes a tournament. */
    enum report_scope scope;
    enum meadow_tournament_part part; /* These two name the page to ask for. */
    uint32_t skip;
    meadow_data *facts;                /* As of the latest page, or NULL. */
    struct buffer lists[REPORT_PARTS]; /* Of meadow_data *. */
};

void report_begin(struct tournament_report *report, const char *subject, enum report_scope scope);
uint32_t report_ask(const struct tournament_report *report, meadow_client *client);
/* Takes the reply's data. True once there is nothing more to ask. */
bool report_take(struct tournament_report *report, const meadow_data *page);
size_t report_count(const struct tournament_report *report, enum meadow_tournament_part part);
/* NULL past the last one. */
const meadow_data *report_item(const struct tournament_report *report,
                               enum meadow_tournament_part part, size_t index);
/* The name of a pairing's "first" or "second". NULL for the second of a bye. */
const char *report_player(const struct tournament_report *report, const meadow_data *pairing,
                          const char *seat);
void report_free(struct tournament_report *report);

#endif
