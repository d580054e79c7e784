/* Preloaded by power_supply.py, which describes the folder $MEADOW_POWER. It does two things.
 *
 * It keeps what a disk would be sure to hold: each sync copies the file's bytes, or the directory's
 * entries, into that folder. It never needs to see a write, so no way of writing gets past it.
 *
 * It burns a fuse, a step for each call that changes the disk. Once that has blown, such a call
 * ends the process instead. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for pwrite64. */
#endif
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Lets the other threads send whatever they would while this one waits for the disk. */
enum { LAST_GASP_US = 5000 };

/* Shared by the test and all its programs. */
static struct fuse {
    atomic_int steps_left; /* Blown below 0. */
    int skips_writes;      /* Writes are so many that the other calls would seldom be hit. */
    int ignores_syncs;
    char trigger[64]; /* It burns in a process from its first call on a path that matches. */
} * fuse;

static void require(bool done, const char *what) {
    if (done) return;
    perror(what);
    abort();
}

static const char *kept(char path[PATH_MAX], const char *kind, ino_t inode) {
    snprintf(path, PATH_MAX, "%s/%s-%llu", getenv("MEADOW_POWER"), kind, (unsigned long long)inode);
    return path;
}

__attribute__((constructor)) static void find_fuse(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fuse", getenv("MEADOW_POWER"));
    int fd = open(path, O_RDWR);
    fuse = mmap(NULL, sizeof *fuse, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    require(fuse != MAP_FAILED, path);
    close(fd);
}

static void burn(const char *path, bool is_write) {
    static atomic_bool lit;
    if (*fuse->trigger && fnmatch(fuse->trigger, path, 0) == 0) lit = true;
    if (lit && !(is_write && fuse->skips_writes)) fuse->steps_left--;
    if (fuse->steps_left >= 0) return;
    usleep(LAST_GASP_US);
    raise(SIGKILL);
}

static const char *path_of(int fd, char path[PATH_MAX]) {
    char alias[32];
    snprintf(alias, sizeof alias, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(alias, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = '\0';
    return path;
}

/* Reads through the caller's descriptor, since closing another would drop SQLite's locks. */
static void keep_bytes(int fd, const struct stat *file) {
    char path[PATH_MAX];
    int copy = open(kept(path, "bytes", file->st_ino), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    off_t size = 0;
    ssize_t sent;
    while ((sent = sendfile(copy, fd, &size, INT_MAX)) > 0) continue;
    require(sent == 0 && syscall(SYS_ftruncate, copy, size) == 0, path);
    close(copy);
}

static void keep_entries(const char *directory, ino_t inode) {
    char draft[PATH_MAX], path[PATH_MAX];
    DIR *listing = opendir(directory);
    FILE *copy = fopen(kept(draft, "draft", (ino_t)gettid()), "w");
    require(listing && copy, directory);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (*entry->d_name != '.' && (entry->d_type == DT_DIR || entry->d_type == DT_REG))
            fprintf(copy, "%d %llu %s\n", entry->d_type == DT_DIR, (unsigned long long)entry->d_ino,
                    entry->d_name);
    closedir(listing);
    require(fclose(copy) == 0 &&
                renameat(AT_FDCWD, draft, AT_FDCWD, kept(path, "entries", inode)) == 0,
            draft);
}

/* A file that loses its name may get it back at the cut, and no other may take its inode. */
static void keep_inode(const char *name) {
    char path[PATH_MAX];
    struct stat file;
    if (lstat(name, &file) == 0 && S_ISREG(file.st_mode))
        linkat(AT_FDCWD, name, AT_FDCWD, kept(path, "unlinked", file.st_ino), 0);
}

int fsync(int fd) {
    char path[PATH_MAX];
    struct stat file;
    if (fstat(fd, &file) != 0) return -1;
    burn(path_of(fd, path), false);
    if (fuse->ignores_syncs) return 0;
    if (S_ISDIR(file.st_mode))
        keep_entries(path, file.st_ino);
    else
        keep_bytes(fd, &file);
    return 0;
}

int fdatasync(int fildes) {
    return fsync(fildes);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    char path[PATH_MAX];
    burn(path_of(fd, path), true);
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

int ftruncate64(int fd, off64_t length) {
    char path[PATH_MAX];
    burn(path_of(fd, path), false);
    return (int)syscall(SYS_ftruncate, fd, length);
}

int mkdir(const char *path, mode_t mode) {
    burn(path, false);
    return mkdirat(AT_FDCWD, path, mode);
}

int link(const char *from, const char *to) {
    burn(to, false);
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char *name) {
    burn(name, false);
    keep_inode(name);
    return unlinkat(AT_FDCWD, name, 0);
}

int rename(const char *old, const char *new) {
    burn(new, false);
    keep_inode(new);
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
