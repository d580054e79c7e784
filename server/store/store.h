/* Runs the core's batches against a database. Calls block, so the server makes them on a thread of
 * their own, one at a time. */
#ifndef MEADOW_STORE_H
#define MEADOW_STORE_H

#include "batch.h"
#include "sql.h"

#define STORE_SQLITE_FILE "meadow.db"

struct store;

/* Opens or makes a database file; ":memory:" is one that is never saved. An older one is upgraded.
 * One that is damaged, foreign or newer is refused and left as it was. */
struct store *store_open_sqlite(const char *path, char problem[STORE_PROBLEM_SIZE]);
/* A store that only reads. It never checkpoints, which is left to the server's own connection. */
struct store *store_read_sqlite(const char *path, char problem[STORE_PROBLEM_SIZE]);
/* Connects to a database that other servers may share, and makes or upgrades its tables. The
 * rooms that this one loads are its own until it has gone `lease_ms` without a commit. */
struct store *store_open_postgres(const char *uri, uint32_t lease_ms,
                                  char problem[STORE_PROBLEM_SIZE]);
/* A store that only reads, and upgrades nothing. It may be a standby's. */
struct store *store_read_postgres(const char *uri, char problem[STORE_PROBLEM_SIZE]);
/* For a shared database: stores the server's secret key, or replaces it with the one already there.
 */
enum store_status store_share_key(struct store *store, uint8_t secret[BATCH_KEY_BYTES]);
void store_close(struct store *store);

/* Prepares for a new core, durably: moves what the last one left in the journal to its rooms, and
 * gives the number to make ids from. */
enum store_status store_begin_run(struct store *store, uint32_t *boot);
/* Runs a batch as one transaction, which is on disk if this returns STORE_OK. */
enum store_status store_commit(struct store *store, struct batch *batch);
/* Runs a batch of one operation that only reads. It needs no lease, and no store_begin_run. */
enum store_status store_look_up(struct store *store, struct batch *batch);
/* Why the last call failed. */
const char *store_problem(const struct store *store);
/* Its connection, for work that is not a batch. */
struct sql *store_sql(const struct store *store);

#endif
