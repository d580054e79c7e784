/* Preloaded into meadowd by the tests. While a file with the name of a fault exists in the
 * directory $MEADOW_DISK_FAULTS, the disk has that fault:
 *   full, over-quota   writes fail
 *   broken, slow       syncs fail, or wait
 *   broken-database    syncs fail for the database's own file, and not for its log */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for RTLD_NEXT. */
#endif
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool disk_is(const char *fault) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("MEADOW_DISK_FAULTS"), fault);
    return access(path, F_OK) == 0;
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

static bool is_database(int fd) {
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, path, sizeof path - 1);
    return length > 3 && strcmp(path + length - 3, ".db") == 0;
}

static int sync_with(long call, int fd) {
    while (disk_is("slow")) usleep(5000);
    if (disk_is("broken-database") && is_database(fd)) return fail(EIO);
    return disk_is("broken") ? fail(EIO) : (int)syscall(call, fd);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    if (disk_is("over-quota")) return fail(EDQUOT);
    return disk_is("full") ? fail(ENOSPC) : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd) {
    return sync_with(SYS_fsync, fd);
}

int fdatasync(int fildes) {
    return sync_with(SYS_fdatasync, fildes);
}
