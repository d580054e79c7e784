#include "backup.h"

#include "audit.h"
#include "backup_file.h"
#include "data_directory.h"
#include "draft.h"
#include "keyfile.h"
#include "log.h"
#include "move_to_postgres.h"
#include "progress.h"
#include "sqlite_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const char *doing, const char *path, const char *cause) {
    log_line(LOG_LEVEL_ERROR, "cannot %s %s: %s", doing, path, cause);
    return false;
}

/* For calls that return why they failed, or NULL. */
static bool succeeded(const char *doing, const char *path, const char *cause) {
    return !cause || fail(doing, path, cause);
}

static struct store *open_database(const char *path, const char *shown_as) {
    char problem[STORE_PROBLEM_SIZE];
    struct store *store = store_read_sqlite(path, problem);
    if (!store) fail("read the database in", shown_as, problem);
    return store;
}

/* Also replays the games, if given somewhere to count them. */
static bool verify(const char *path, const char *shown_as, struct audit_totals *totals) {
    struct store *store = open_database(path, shown_as);
    if (!store) return false;
    struct progress progress = progress_start("verifying");
    bool sound = (store_verify_sqlite(store, progress_report, &progress) &&
                  (!totals || audit_store(store, totals))) ||
                 fail("use the database in", shown_as, store_problem(store));
    store_close(store);
    return sound;
}

static bool find_data(const char *directory, char database[PATH_MAX], struct noise_keypair *key) {
    char path[PATH_MAX], problem[STORE_PROBLEM_SIZE];
    if (access(data_directory_join(database, directory, STORE_SQLITE_FILE), R_OK) != 0)
        return fail("read", database,
                    errno == ENOENT ? "there is none; give the --data of a server that runs on "
                                      "SQLite, or to check a cluster, its --config"
                                    : strerror(errno));
    if (access(data_directory_join(path, directory, DATA_KEY_FILE), R_OK) != 0)
        return fail("read", path, strerror(errno));
    if (keyfile_load_or_create(path, key, problem, sizeof problem)) return true;
    log_line(LOG_LEVEL_ERROR, "%s", problem);
    return false;
}

static bool find_current_data(const char *directory, char database[PATH_MAX],
                              struct noise_keypair *key) {
    if (!data_directory_is_a_nodes(directory)) return find_data(directory, database, key);
    return fail(
        "use", directory,
        "it is a cluster node's, whose games are in PostgreSQL; back those up with pg_dump, "
        "and check them by giving the node's --config");
}

static void print_key(const char *what, const char *path, const struct noise_keypair *key,
                      bool json) {
    char fingerprint[NOISE_FINGERPRINT_SIZE], clean[PATH_MAX];
    noise_fingerprint(key->public_key, fingerprint);
    if (json)
        printf("{\"fingerprint\":\"%s\"}\n", fingerprint);
    else
        printf("%s %s, with the server's key %s.\n", what,
               text_clean(clean, sizeof clean, path, strlen(path)), fingerprint);
}

static bool copy_database(const char *database, const char *directory, const char *draft,
                          const char *file) {
    struct store *store = open_database(database, directory);
    if (!store) return false;
    struct progress progress = progress_start("copying");
    bool copied = store_copy_sqlite(store, draft, progress_report, &progress) ||
                  fail("copy the database to", file, store_problem(store));
    store_close(store);
    return copied;
}

bool backup_take(const char *directory, const char *file, bool json) {
    char database[PATH_MAX];
    struct noise_keypair key;
    if (access(file, F_OK) == 0) return fail("write", file, "it exists; choose a new name");
    if (!find_current_data(directory, database, &key)) return false;
    const char *draft = draft_start(file);
    if (!draft) return fail("write", file, strerror(errno));
    bool taken = copy_database(database, directory, draft, file) &&
                 verify(draft, directory, NULL) &&
                 succeeded("write", file, backup_file_seal(draft, &key)) &&
                 (draft_publish(file) || fail("write", file, strerror(errno)));
    draft_discard();
    if (taken) print_key("Backed up and verified", file, &key, json);
    return taken;
}

static bool is_empty(const char *directory) {
    static const char *const harmless[] = {".", "..", "lost+found", DATA_LOCK_FILE};
    DIR *listing = opendir(directory);
    if (!listing) return errno == ENOENT || fail("restore into", directory, strerror(errno));
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(listing));) {
        empty = false;
        for (size_t i = 0; i < COUNT_OF(harmless); i++)
            empty |= strcmp(entry->d_name, harmless[i]) == 0;
    }
    closedir(listing);
    return empty ||
           fail("restore into", directory, "it is not empty; move it aside, or choose another");
}

/* So that root can restore into the service's own directory. */
static bool hand_to_owner(const char *directory) {
    static const char *const names[] = {STORE_SQLITE_FILE, DATA_KEY_FILE, DATA_LOCK_FILE};
    struct stat status;
    if (geteuid() != 0 || stat(directory, &status) != 0) return true;
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (lchown(data_directory_join(path, directory, names[i]), status.st_uid, status.st_gid) !=
            0)
            return fail("set the owner of", path, strerror(errno));
    return true;
}

static bool unpack(const char *directory, const char *file, struct noise_keypair *key) {
    char database[PATH_MAX], key_path[PATH_MAX];
    const char *draft = draft_start(data_directory_join(database, directory, STORE_SQLITE_FILE));
    if (!draft) return fail("write", database, strerror(errno));
    if (!succeeded("restore", file, backup_file_read(file, key, draft)) ||
        !verify(draft, file, NULL) || !succeeded("write", database, store_skip_ids(draft)))
        return false;
    if (!keyfile_write_key(data_directory_join(key_path, directory, DATA_KEY_FILE), key->secret))
        return fail("write", key_path, strerror(errno));
    if (draft_publish(database)) return hand_to_owner(directory);
    fail("write", database, strerror(errno));
    unlink(key_path);
    return false;
}

bool backup_restore(const char *directory, const char *file, bool json) {
    if (access(file, R_OK) != 0) return fail("read", file, strerror(errno));
    int lock = is_empty(directory) ? data_directory_lock(directory) : -1;
    if (lock < 0) return false;
    struct noise_keypair key;
    bool restored = is_empty(directory) && unpack(directory, file, &key);
    draft_discard();
    close(lock);
    if (restored) print_key("Restored", directory, &key, json);
    return restored;
}

static bool print_totals(struct audit_totals totals, bool json) {
    printf(json ? "{\"games\":%llu,\"rooms\":%llu,\"damaged\":%llu}\n"
                : "Finished games: %llu. Rooms: %llu. Damaged: %llu.\n",
           totals.games, totals.rooms, totals.damaged);
    return !totals.damaged;
}

bool backup_check_postgres(const char *uri, bool json) {
    char problem[STORE_PROBLEM_SIZE];
    struct audit_totals totals = {0};
    struct store *store = store_read_postgres(uri, problem);
    if (!store) return fail("read", "the database", problem);
    bool read = audit_store(store, &totals) || fail("read", "the database", store_problem(store));
    store_close(store);
    return read && print_totals(totals, json);
}

bool backup_check(const char *directory, const char *file, bool json) {
    char database[PATH_MAX];
    struct noise_keypair key;
    struct audit_totals totals = {0};
    if (file ? !succeeded("use", file, backup_file_read(file, &key, NULL)) ||
                   !verify(file, file, &totals)
             : !find_current_data(directory, database, &key) ||
                   !verify(database, directory, &totals))
        return false;
    return print_totals(totals, json);
}

static bool move_database(const char *database, const char *directory, const char *uri,
                          const struct noise_keypair *key, uint64_t *rows) {
    enum { PATIENCE_MS = 60000 };
    char problem[STORE_PROBLEM_SIZE];
    struct store *from = open_database(database, directory);
    if (!from) return false;
    struct store *to = store_open_postgres(uri, PATIENCE_MS, problem);
    struct progress progress = progress_start("moving");
    bool moved = to && store_move_to_postgres(from, to, key->secret, progress_report, &progress,
                                              rows, problem);
    if (to) store_close(to);
    store_close(from);
    return moved || fail("move", directory, problem);
}

bool backup_move(const char *directory, const char *uri, bool json) {
    char database[PATH_MAX];
    struct noise_keypair key;
    if (!*uri)
        return fail(
            "move", directory,
            "give the database as cluster.postgres in --config, or in MEADOWD_CLUSTER_POSTGRES");
    int lock = find_data(directory, database, &key) ? data_directory_lock(directory) : -1;
    if (lock < 0) return false;
    uint64_t rows = 0;
    bool moved =
        verify(database, directory, NULL) && move_database(database, directory, uri, &key, &rows);
    close(lock);
    if (moved)
        printf(json ? "{\"rows\":%llu}\n"
                    : "Copied and verified %llu rows, and the server's key. The directory is "
                      "unchanged.\n",
               (unsigned long long)rows);
    return moved;
}
