#include "durable_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool join_path(char out[PATH_MAX], const char *path, const char *suffix) {
    if (snprintf(out, PATH_MAX, "%s%s", path, suffix) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

/* Returns `ok`, and keeps the errno that goes with it. */
static bool close_after(int fd, bool ok) {
    int cause = errno;
    close(fd);
    errno = cause;
    return ok;
}

static bool sync_parent(const char *path) {
    char copy[PATH_MAX];
    if (!join_path(copy, path, "")) return false;
    int fd = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    /* Some file systems cannot sync a directory, and say so with EINVAL. */
    return fd >= 0 && close_after(fd, fsync(fd) == 0 || errno == EINVAL);
}

static bool write_all(int fd, const uint8_t *data, size_t size) {
    while (size > 0) {
        ssize_t written = write(fd, data, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}

static bool discard(const char *draft, bool ok) {
    int cause = errno;
    unlink(draft);
    errno = cause;
    return ok;
}

/* Unlike rename, link refuses to replace, so the first of two racing writers wins. Removable disks
 * and shared folders may have no links. */
static bool name_if_free(const char *draft, const char *path) {
    if (link(draft, path) == 0) return discard(draft, true);
    if (errno != EPERM && errno != ENOTSUP && errno != ENOSYS) return false;
    struct stat status;
    if (lstat(path, &status) != 0) return rename(draft, path) == 0;
    errno = EEXIST;
    return false;
}

bool durable_publish(const char *draft, const char *path, bool replace) {
    bool named = replace ? rename(draft, path) == 0 : name_if_free(draft, path);
    return named ? sync_parent(path) : discard(draft, false);
}

bool durable_write(const char *path, const void *data, size_t size, bool replace) {
    char draft[PATH_MAX];
    if (!join_path(draft, path, ".XXXXXX")) return false;
    int fd = mkstemp(draft);
    if (fd < 0) return false;
    if (!close_after(fd, write_all(fd, data, size) && fsync(fd) == 0)) return discard(draft, false);
    return durable_publish(draft, path, replace);
}

static bool make_one_directory(const char *path) {
    if (mkdir(path, 0700) == 0) return sync_parent(path);
    int cause = errno;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    errno = exists ? ENOTDIR : cause;
    return exists && S_ISDIR(status.st_mode);
}

bool durable_make_directory(const char *path) {
    char copy[PATH_MAX];
    if (!join_path(copy, path, "")) return false;
    for (size_t i = 0; copy[i]; i++) {
        if (i == 0 || copy[i] != '/') continue;
        copy[i] = '\0';
        if (!make_one_directory(copy)) return false;
        copy[i] = '/';
    }
    return make_one_directory(copy);
}

bool durable_settle_path(const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real)) return false;
    for (char *slash; (slash = strrchr(real, '/')); *slash = '\0')
        if (!sync_parent(real) && errno != EACCES && errno != EROFS) return false;
    return true;
}
