/* The directory that holds a server's key and database, and the lock that keeps others out. */
#ifndef MEADOW_DATA_DIRECTORY_H
#define MEADOW_DATA_DIRECTORY_H

#include "noise.h"
#include "settings.h"
#include "store.h"

#include <limits.h>

#define DATA_KEY_FILE "server.key"
#define DATA_LOCK_FILE "lock"

struct data_directory {
    int lock;
    struct noise_keypair key;
    struct store *store, *reader;
    uint32_t boot;
};

/* Makes the directory, and locks it until the result is closed. On failure logs and gives -1. */
int data_directory_lock(const char *path);
/* Whether a cluster's node used it last, so that any database in it is out of date. */
bool data_directory_is_a_nodes(const char *path);
/* Returns `joined`. */
const char *data_directory_join(char joined[PATH_MAX], const char *directory, const char *name);

/* Makes what is missing. On failure logs one line, and leaves nothing to close. */
bool data_directory_open(struct data_directory *data, const char *path,
                         const struct cluster_settings *cluster);
void data_directory_close(struct data_directory *data);

#endif
