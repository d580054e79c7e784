/* A secret key on disk: 64 hex digits and a newline, mode 0600. */
#ifndef MEADOW_KEYFILE_H
#define MEADOW_KEYFILE_H

#include "noise.h"

/* Reads the key at `path`, or makes it, atomically and durably, if there is none. Two processes
 * that race get the same key. On failure writes one line that names the file and the cause. */
bool keyfile_load_or_create(const char *path, struct noise_keypair *keypair, char *error,
                            size_t error_size);

/* Never replaces a file. On failure sets errno. */
bool keyfile_write_key(const char *path, const uint8_t secret[NOISE_KEY_BYTES]);

#endif
