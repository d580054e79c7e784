/* Copies a server from SQLite into PostgreSQL. */
#ifndef MEADOW_MOVE_TO_POSTGRES_H
#define MEADOW_MOVE_TO_POSTGRES_H

#include "sqlite_files.h"

/* Copies every table and the server's key into a database that no server has used, and reads it all
 * back. Commits only if the two agree. On failure, `problem` says why. Either way, the
 * stores can then only be closed. */
bool store_move_to_postgres(struct store *from, struct store *to,
                            const uint8_t secret[BATCH_KEY_BYTES], store_progress *progress,
                            void *context, uint64_t *rows, char problem[STORE_PROBLEM_SIZE]);

#endif
