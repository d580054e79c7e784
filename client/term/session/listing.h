/* A look-up and one page of its answer, as a table that every front end can show without knowing
 * its subject. */
#ifndef MEADOW_LISTING_H
#define MEADOW_LISTING_H

#include "describe.h"

enum { LISTING_MAX_ROWS = 100, LISTING_MAX_COLUMNS = 6, LISTING_CURSOR_SIZE = 256 };

enum listing_kind {
    LISTING_ROOMS,
    LISTING_MY_ROOMS,
    LISTING_ONLINE,
    LISTING_PROFILE,
    LISTING_HISTORY,
    LISTING_LEADERS,
    LISTING_KEYS,
    LISTING_TOURNAMENTS,
};

struct listing_query {
    enum listing_kind kind;
    char subject[64]; /* A player or a game. */
    char cursor[LISTING_CURSOR_SIZE];
    uint32_t limit;
    bool all; /* Go on to the last page. */
};

struct listing_row {
    struct short_text cells;  /* Separated by tabs. */
    struct short_text brief;  /* Fewer cells, for the lobby's panes. Only their kinds have it. */
    struct short_text action; /* The line of input that picking the row stands for. */
    json_t *fields;           /* The row as a JSON line. */
};

/* Starts zeroed but for `query`. */
struct listing {
    struct listing_query query;
    unsigned pages; /* How many have come. */
    struct short_text title;
    const char *headings; /* Separated by tabs. NULL until a page has come. */
    const char *if_empty;
    json_t *summary; /* A JSON line that comes before the rows, or NULL. */
    struct listing_row rows[LISTING_MAX_ROWS];
    size_t count;
    char next[LISTING_CURSOR_SIZE]; /* The cursor of the next page, or empty. */
};

uint32_t listing_ask(const struct listing *listing, meadow_client *client);
/* Takes the reply's data. `me` is the user's name. */
void listing_fill(struct listing *listing, const meadow_data *data, const char *me);
/* Points the query at the next page. False if there is none. */
bool listing_turn_page(struct listing *listing);
/* Keeps the query. */
void listing_clear(struct listing *listing);

/* A row's cells or the headings, or else its `brief` cells, padded into the listing's columns. */
struct short_text listing_align(const struct listing *listing, const char *cells, bool brief);

#endif
