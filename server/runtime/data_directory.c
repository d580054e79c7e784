#include "data_directory.h"

#include "durable_file.h"
#include "keyfile.h"
#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *data_directory_join(char joined[PATH_MAX], const char *directory, const char *name) {
    snprintf(joined, PATH_MAX, "%s/%s", directory, name);
    return joined;
}

int data_directory_lock(const char *path) {
    char file[PATH_MAX];
    int lock = -1;
    if (durable_make_directory(path) && durable_settle_path(path))
        lock = open(data_directory_join(file, path, DATA_LOCK_FILE), O_RDWR | O_CREAT | O_CLOEXEC,
                    0600);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
    if (lock >= 0 && errno == EWOULDBLOCK)
        log_line(LOG_LEVEL_ERROR,
                 "another meadowd is already using %s; stop it, or choose another --data", path);
    else
        log_line(LOG_LEVEL_ERROR,
                 "cannot write to the data directory %s: %s; choose another --data", path,
                 strerror(errno));
    if (lock >= 0) close(lock);
    return -1;
}

/* The key is made after the tables, so an empty database beside a key has lost its contents. SQLite
 * would take it for a new one, and delete its log. */
static bool check_not_emptied(const char *path) {
    char file[PATH_MAX];
    struct stat status;
    if (access(data_directory_join(file, path, DATA_KEY_FILE), F_OK) != 0 ||
        stat(data_directory_join(file, path, STORE_SQLITE_FILE), &status) != 0 ||
        status.st_size > 0)
        return true;
    log_line(LOG_LEVEL_ERROR,
             "cannot use the database %s: it is empty, so it has been damaged; restore a backup, "
             "or delete it to start afresh",
             file);
    return false;
}

static bool open_store(struct data_directory *data, const char *path) {
    char file[PATH_MAX], problem[STORE_PROBLEM_SIZE];
    if (!check_not_emptied(path)) return false;
    data->store = store_open_sqlite(data_directory_join(file, path, STORE_SQLITE_FILE), problem);
    bool begun = data->store && store_begin_run(data->store, &data->boot) == STORE_OK;
    if (begun && (data->reader = store_read_sqlite(file, problem))) return true;
    log_line(LOG_LEVEL_ERROR, "cannot use the database %s: %s", file,
             data->store && !begun ? store_problem(data->store) : problem);
    return false;
}

static bool load_key(struct data_directory *data, const char *path) {
    char file[PATH_MAX], problem[STORE_PROBLEM_SIZE];
    if (access(data_directory_join(file, path, DATA_KEY_FILE), F_OK) != 0 && data->boot > 1)
        log_line(LOG_LEVEL_WARNING,
                 "%s is missing, so this server gets a new key, which clients "
                 "will refuse until they forget the old one",
                 file);
    if (keyfile_load_or_create(file, &data->key, problem, sizeof problem)) return true;
    log_line(LOG_LEVEL_ERROR, "%s", problem);
    return false;
}

/* The nodes of a cluster are one server to their clients, so the key is in the database. */
static bool open_shared_store(struct data_directory *data, const struct cluster_settings *cluster) {
    char problem[STORE_PROBLEM_SIZE];
    noise_keypair_generate(&data->key);
    data->store = store_open_postgres(cluster->postgres, cluster->lease_ms, problem);
    if (data->store)
        data->reader = store_open_postgres(cluster->postgres, cluster->lease_ms, problem);
    if (data->reader && store_share_key(data->store, data->key.secret) == STORE_OK &&
        store_begin_run(data->store, &data->boot) == STORE_OK)
        return crypto_scalarmult_base(data->key.public_key, data->key.secret) == 0;
    log_line(LOG_LEVEL_ERROR, "cannot use the database: %s",
             data->reader ? store_problem(data->store) : problem);
    return false;
}

/* The lock file is empty unless a node was the last to use the directory. */
static bool note_user(int lock, bool is_node) {
    static const char note[] = "A cluster's node uses this directory.\n";
    if (is_node ? pwrite(lock, note, sizeof note - 1, 0) > 0 : ftruncate(lock, 0) == 0) return true;
    log_line(LOG_LEVEL_ERROR, "cannot write to the data directory: %s", strerror(errno));
    return false;
}

bool data_directory_is_a_nodes(const char *path) {
    char file[PATH_MAX];
    struct stat status;
    return stat(data_directory_join(file, path, DATA_LOCK_FILE), &status) == 0 && status.st_size;
}

bool data_directory_open(struct data_directory *data, const char *path,
                         const struct cluster_settings *cluster) {
    *data = (struct data_directory){.lock = data_directory_lock(path)};
    bool is_node = *cluster->postgres;
    if (data->lock >= 0 &&
        (is_node ? open_shared_store(data, cluster)
                 : open_store(data, path) && load_key(data, path)) &&
        note_user(data->lock, is_node))
        return true;
    data_directory_close(data);
    return false;
}

void data_directory_close(struct data_directory *data) {
    if (data->reader) store_close(data->reader); /* First: the last to close tidies the log. */
    if (data->store) store_close(data->store);
    if (data->lock >= 0) close(data->lock);
    sodium_memzero(&data->key, sizeof data->key);
}
