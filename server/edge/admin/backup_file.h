/* A backup is one file: a SQLite database, then a 16-byte mark with the format's version, the
 * server's secret key, and a BLAKE2b-256 hash of all before it. Every later format keeps its mark
 * 80 bytes from the end. These return NULL, or why they failed. */
#ifndef MEADOW_BACKUP_FILE_H
#define MEADOW_BACKUP_FILE_H

#include "noise.h"

/* Turns a database into a backup. */
const char *backup_file_seal(const char *path, const struct noise_keypair *key);
/* Checks a backup's hash, and copies its database to the file `copy` unless that is NULL. */
const char *backup_file_read(const char *path, struct noise_keypair *key, const char *copy);

#endif
