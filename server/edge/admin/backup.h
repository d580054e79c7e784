/* meadowctl's work on a data directory's files.
 * Each of these prints its result, or logs why it failed and leaves nothing half made. */
#ifndef MEADOW_BACKUP_H
#define MEADOW_BACKUP_H

#include <stdbool.h>

/* Never overwrites `file`. */
bool backup_take(const char *directory, const char *file, bool json);
/* `directory` must be empty or missing. */
bool backup_restore(const char *directory, const char *file, bool json);
/* Checks the pages, games and rooms of the backup `file`, or of `directory` if that is NULL. */
bool backup_check(const char *directory, const char *file, bool json);
/* Replays what a cluster's database holds. Its pages are PostgreSQL's to check. */
bool backup_check_postgres(const char *uri, bool json);

/* Copies the server in `directory`, which must be stopped, into an unused PostgreSQL database. */
bool backup_move(const char *directory, const char *uri, bool json);

#endif
