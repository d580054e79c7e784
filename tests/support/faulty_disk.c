/* Preloaded into meadowd by the tests. While a file called full, broken or slow exists in the
 * directory $MEADOW_FAULTS, writes run out of space, syncs fail or syncs wait. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for RTLD_NEXT. */
#endif
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool disk_is(const char *fault) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("MEADOW_FAULTS"), fault);
    return access(path, F_OK) == 0;
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

static int sync_with(long call, int fd) {
    while (disk_is("slow")) usleep(5000);
    return disk_is("broken") ? fail(EIO) : (int)syscall(call, fd);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    return disk_is("full") ? fail(ENOSPC) : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd) {
    return sync_with(SYS_fsync, fd);
}

int fdatasync(int fildes) {
    return sync_with(SYS_fdatasync, fildes);
}
