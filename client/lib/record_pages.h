/* Joins the pages that a long record comes in. */
#ifndef MEADOW_LIB_RECORD_PAGES_H
#define MEADOW_LIB_RECORD_PAGES_H

#include "arena.h"
#include "meadow.pb-c.h"

/* Starts zeroed. Release `history` with buffer_free. */
struct record_pages {
    struct buffer history; /* Each page's, encoded. One after another they read as one. */
    uint32_t plies;        /* Where the next page starts. */
};

enum record_progress { RECORD_WHOLE, RECORD_HAS_MORE, RECORD_BROKEN };

/* With the last page, gives `page` the whole history, in `arena`. */
enum record_progress record_pages_add(struct record_pages *pages, Meadow__GameRecord *page,
                                      struct arena *arena);

#endif
