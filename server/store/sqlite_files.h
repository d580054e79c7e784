/* Work on a SQLite database as a file, for backups and checks. Safe beside a running server. */
#ifndef MEADOW_SQLITE_FILES_H
#define MEADOW_SQLITE_FILES_H

#include "store.h"

/* These take a store on SQLite, and on failure set store_problem. `total` is 0 where unknown. */
typedef void store_progress(void *context, uint64_t done, uint64_t total);
/* Copies one moment of the database into an empty file, which the caller must sync. */
bool store_copy_sqlite(struct store *store, const char *path, store_progress *progress,
                       void *context);
/* Checks every page and index. */
bool store_verify_sqlite(struct store *store, store_progress *progress, void *context);

/* For a restored file, which the caller must sync: makes its server's new ids differ from those
 * that it gave out after the backup. Returns NULL, or the cause of a failure. */
const char *store_skip_ids(const char *path);

#endif
