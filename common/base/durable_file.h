/* Files and directories that only their owner can open, and that a crash leaves whole or absent.
 * On failure each of these sets errno. */
#ifndef MEADOW_DURABLE_FILE_H
#define MEADOW_DURABLE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Also makes its missing parents. */
bool durable_make_directory(const char *path);
/* Syncs the entries that lead to `path`, which whoever made them may not have. It passes over a
 * directory that it may not read, or that is on a read-only disk. */
bool durable_settle_path(const char *path);
/* Unless `replace`, a file that is already there stays, and the call fails with EEXIST. */
bool durable_write(const char *path, const void *data, size_t size, bool replace);
/* Moves a synced `draft` to `path`, in the same directory. `replace` is as above. The draft is gone
 * afterwards, whatever the result. */
bool durable_publish(const char *draft, const char *path, bool replace);

#endif
