/* Zeroes the bytes of a SQLite file that hold no data, a few pages at a time. secure_delete zeroes
 * a row where it lies, but not the copies that were left behind as it moved between pages, and
 * VACUUM stops all writing for as long as it takes to copy the database.
 *
 * No byte that SQLite reads is changed, so readers and a power cut can do no harm. The layout is
 * that of https://sqlite.org/fileformat2.html. */
#ifndef MEADOW_SQLITE_SCRUB_H
#define MEADOW_SQLITE_SCRUB_H

#include "buffer.h"

#include <sqlite3.h>

/* Starts zeroed. Pages that are added after its first step hold nothing old, and are left out. */
struct scrub {
    uint32_t pages, dirty, next, sweeps;
    struct buffer clean; /* A bit for each page. */
};

/* The file must hold every commit, no one else may write during the call, and the writer must
 * forget its cached pages afterwards. Returns SQLITE_OK while there is more to do, SQLITE_DONE, or
 * an error. */
int scrub_step(struct scrub *scrub, sqlite3_file *file);
/* Frees its memory. The next step starts afresh. */
void scrub_reset(struct scrub *scrub);

#endif
