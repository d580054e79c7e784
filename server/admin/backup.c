#include "backup.h"

#include "audit.h"
#include "ctl_output.h"
#include "data_directory.h"
#include "durable_file.h"
#include "keyfile.h"
#include "log.h"
#include "sqlite_files.h"
#include "store_move.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_BYTES = 32, CHUNK_BYTES = 1 << 16 };
static const char MARK[16] = "Meadow backup 1";

struct trailer {
    char mark[sizeof MARK];
    uint8_t secret[NOISE_KEY_BYTES], hash[HASH_BYTES];
};

/* The file being written. It gets its real name only when it is whole and synced. */
static char draft[PATH_MAX];

static void discard_draft(void) {
    if (*draft) unlink(draft);
}

static void on_interruption(int number) {
    discard_draft();
    signal(number, SIG_DFL);
    raise(number);
}

static bool fail(const char *doing, const char *path, const char *cause) {
    log_line(LOG_LEVEL_ERROR, "cannot %s %s: %s", doing, path, cause);
    return false;
}

static bool start_draft(const char *path) {
    signal(SIGINT, on_interruption);
    signal(SIGTERM, on_interruption);
    snprintf(draft, sizeof draft, "%s.partial-XXXXXX", path);
    int descriptor = mkstemp(draft);
    if (descriptor >= 0) return close(descriptor) == 0;
    *draft = '\0';
    return fail("write", path, strerror(errno));
}

static bool close_synced(FILE *stream, bool good) {
    good = good && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    int cause = errno;
    if (fclose(stream) != 0) return false;
    errno = cause;
    return good;
}

static bool publish_draft(const char *path) {
    return durable_publish(draft, path, false) || fail("write", path, strerror(errno));
}

/* Hashes the database in `from` with the trailer's mark and key, and copies it to any `to`. */
static bool hash_database(FILE *from, off_t size, const struct trailer *trailer, FILE *to,
                          uint8_t hash[HASH_BYTES]) {
    static uint8_t chunk[CHUNK_BYTES];
    struct progress progress = progress_start(to ? "restoring" : "hashing");
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, HASH_BYTES);
    if (fseeko(from, 0, SEEK_SET) != 0) return false;
    for (off_t done = 0; done < size; done += CHUNK_BYTES) {
        size_t count = (size_t)(size - done < CHUNK_BYTES ? size - done : CHUNK_BYTES);
        if (fread(chunk, count, 1, from) != 1 || (to && fwrite(chunk, count, 1, to) != 1))
            return false;
        crypto_generichash_update(&state, chunk, count);
        progress_report(&progress, (uint64_t)done, (uint64_t)size);
    }
    crypto_generichash_update(&state, (const uint8_t *)trailer, offsetof(struct trailer, hash));
    return crypto_generichash_final(&state, hash, HASH_BYTES) == 0;
}

static bool seal_draft(struct trailer *trailer) {
    FILE *stream = fopen(draft, "r+b");
    if (!stream) return false;
    memcpy(trailer->mark, MARK, sizeof MARK);
    return close_synced(stream,
                        fseeko(stream, 0, SEEK_END) == 0 &&
                            hash_database(stream, ftello(stream), trailer, NULL, trailer->hash) &&
                            fseeko(stream, 0, SEEK_END) == 0 &&
                            fwrite(trailer, sizeof *trailer, 1, stream) == 1);
}

/* Checks the backup's hash, while it copies its database to any `to`. */
static bool read_backup(const char *file, struct trailer *trailer, FILE *to) {
    FILE *from = fopen(file, "rb");
    if (!from) return fail("read", file, strerror(errno));
    const char *cause = NULL;
    uint8_t hash[HASH_BYTES];
    if (fseeko(from, -(off_t)sizeof *trailer, SEEK_END) != 0 ||
        fread(trailer, sizeof *trailer, 1, from) != 1 ||
        memcmp(trailer->mark, MARK, sizeof MARK) != 0)
        cause = "it is not a Meadow backup, or it was cut short";
    else if (!hash_database(from, ftello(from) - (off_t)sizeof *trailer, trailer, to, hash))
        cause = strerror(errno);
    else if (memcmp(hash, trailer->hash, sizeof hash) != 0)
        cause = "it has changed since it was made; use another backup";
    fclose(from);
    return !cause || fail(to ? "restore" : "use", file, cause);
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
                    errno == ENOENT
                        ? "there is none; give the --data of a server that runs on SQLite"
                        : strerror(errno));
    if (access(data_directory_join(path, directory, DATA_KEY_FILE), R_OK) != 0)
        return fail("read", path, strerror(errno));
    if (keyfile_load_or_create(path, key, problem, sizeof problem)) return true;
    log_line(LOG_LEVEL_ERROR, "%s", problem);
    return false;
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

static bool copy_to_draft(const char *database, const char *directory, const char *file) {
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
    struct trailer trailer;
    if (access(file, F_OK) == 0) return fail("write", file, "it exists; choose a new name");
    if (!find_data(directory, database, &key)) return false;
    memcpy(trailer.secret, key.secret, sizeof trailer.secret);
    bool taken = start_draft(file) && copy_to_draft(database, directory, file) &&
                 verify(draft, directory, NULL) &&
                 (seal_draft(&trailer) || fail("write", file, strerror(errno))) &&
                 publish_draft(file);
    discard_draft();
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

static bool unpack(const char *directory, const char *file, struct trailer *trailer) {
    char database[PATH_MAX], key[PATH_MAX];
    if (!start_draft(data_directory_join(database, directory, STORE_SQLITE_FILE))) return false;
    FILE *to = fopen(draft, "wb");
    if (!to) return fail("write", database, strerror(errno));
    bool read = read_backup(file, trailer, to);
    if (!close_synced(to, read)) return read && fail("write", database, strerror(errno));
    if (!verify(draft, file, NULL)) return false;
    if (!keyfile_write_key(data_directory_join(key, directory, DATA_KEY_FILE), trailer->secret))
        return fail("write", key, strerror(errno));
    if (publish_draft(database)) return hand_to_owner(directory);
    unlink(key);
    return false;
}

bool backup_restore(const char *directory, const char *file, bool json) {
    if (access(file, R_OK) != 0) return fail("read", file, strerror(errno));
    int lock = is_empty(directory) ? data_directory_lock(directory) : -1;
    if (lock < 0) return false;
    struct trailer trailer;
    bool restored = is_empty(directory) && unpack(directory, file, &trailer);
    discard_draft();
    close(lock);
    if (!restored) return false;
    struct noise_keypair key;
    noise_keypair_from_secret(&key, trailer.secret);
    print_key("Restored", directory, &key, json);
    return true;
}

bool backup_check(const char *directory, const char *file, bool json) {
    char database[PATH_MAX];
    struct noise_keypair key;
    struct trailer trailer;
    struct audit_totals totals = {0};
    if (file ? !read_backup(file, &trailer, NULL) || !verify(file, file, &totals)
             : !find_data(directory, database, &key) || !verify(database, directory, &totals))
        return false;
    printf(json ? "{\"games\":%llu,\"rooms\":%llu,\"damaged\":%llu}\n"
                : "Finished games: %llu. Rooms: %llu. Damaged: %llu.\n",
           totals.games, totals.rooms, totals.damaged);
    return !totals.damaged;
}

static bool move_database(const char *database, const char *directory, const char *uri,
                          const struct noise_keypair *key, uint64_t *rows) {
    enum { PATIENCE_MS = 60000 };
    char problem[STORE_PROBLEM_SIZE];
    struct store *from = open_database(database, directory);
    if (!from) return false;
    struct store *to = store_open_postgres(uri, PATIENCE_MS, problem);
    struct progress progress = progress_start("moving");
    bool moved = to && store_move(from, to, key->secret, progress_report, &progress, rows, problem);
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
