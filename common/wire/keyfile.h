/* A secret key on disk: 64 hex digits and a newline, mode 0600. */
#ifndef MEADOW_KEYFILE_H
#define MEADOW_KEYFILE_H

#include "noise.h"

/* Reads the key at `path`, or makes it, atomically and durably, if there is none. Two processes
 * that race get the same key. On failure writes one line that names the file and the cause. */
bool keyfile_load_or_create(const char *path, struct noise_keypair *keypair, char *error,
                            size_t error_size);

/* Makes a directory and its missing parents, mode 0700. On failure sets errno. */
bool keyfile_make_directory(const char *path);

/* Writes a whole file, mode 0600, atomically and durably. Unless `replace`, a file that is already
 * there stays and the call fails with EEXIST. On failure sets errno. */
bool keyfile_write(const char *path, const void *data, size_t size, bool replace);
/* Writes a key's file, and never replaces one. */
bool keyfile_write_key(const char *path, const uint8_t secret[NOISE_KEY_BYTES]);
/* Makes the name of a new file durable. On failure sets errno. */
bool keyfile_sync_parent(const char *path);

#endif
