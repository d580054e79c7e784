#include "keyfile.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEX_DIGITS = 2 * NOISE_KEY_BYTES, MAX_FILE_BYTES = 512 };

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

bool keyfile_sync_parent(const char *path) {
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

bool keyfile_write(const char *path, const void *data, size_t size, bool replace) {
    char draft[PATH_MAX];
    if (!join_path(draft, path, ".XXXXXX")) return false;
    int fd = mkstemp(draft);
    if (fd < 0) return false;
    /* Unlike rename, link refuses to replace, so the first of two racing writers wins. */
    bool written = close_after(fd, write_all(fd, data, size) && fsync(fd) == 0) &&
                   (replace ? rename(draft, path) : link(draft, path)) == 0;
    int cause = errno;
    if (!written || !replace) unlink(draft);
    errno = cause;
    return written && keyfile_sync_parent(path);
}

bool keyfile_write_key(const char *path, const uint8_t secret[NOISE_KEY_BYTES]) {
    char text[HEX_DIGITS + 1];
    sodium_bin2hex(text, sizeof text, secret, NOISE_KEY_BYTES);
    text[HEX_DIGITS] = '\n';
    bool written = keyfile_write(path, text, sizeof text, false);
    sodium_memzero(text, sizeof text);
    return written;
}

static bool create_key(const char *path) {
    uint8_t secret[NOISE_KEY_BYTES];
    randombytes_buf(secret, sizeof secret);
    bool created = keyfile_write_key(path, secret) || errno == EEXIST;
    sodium_memzero(secret, sizeof secret);
    return created;
}

/* A key may have been pasted through an editor, so white space is skipped, and so are the bytes
 * that a byte-order mark or UTF-16 adds. */
static bool parse_key(char *text, size_t size, struct noise_keypair *keypair) {
    size_t digits = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool is_mark = i < 3 && byte >= 0x80;
        if (byte != 0 && !is_mark && !isspace(byte)) text[digits++] = text[i];
    }
    uint8_t secret[NOISE_KEY_BYTES];
    bool parsed = digits == HEX_DIGITS &&
                  sodium_hex2bin(secret, sizeof secret, text, digits, NULL, NULL, NULL) == 0;
    if (parsed) noise_keypair_from_secret(keypair, secret);
    sodium_memzero(secret, sizeof secret);
    return parsed;
}

bool keyfile_load_or_create(const char *path, struct noise_keypair *keypair, char *error,
                            size_t error_size) {
    if (access(path, F_OK) != 0 && errno == ENOENT && !create_key(path)) {
        snprintf(error, error_size, "cannot write the key %s: %s", path, strerror(errno));
        return false;
    }
    char text[MAX_FILE_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof text);
    if (fd < 0 || !close_after(fd, size >= 0)) {
        snprintf(error, error_size, "cannot read the key %s: %s", path, strerror(errno));
        return false;
    }
    bool parsed = parse_key(text, (size_t)size, keypair);
    sodium_memzero(text, sizeof text);
    if (!parsed)
        snprintf(error, error_size, "the key %s is damaged: it should hold %d hex digits", path,
                 HEX_DIGITS);
    return parsed;
}

static bool make_one_directory(const char *path) {
    if (mkdir(path, 0700) == 0) return keyfile_sync_parent(path);
    int cause = errno;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    errno = exists ? ENOTDIR : cause;
    return exists && S_ISDIR(status.st_mode);
}

bool keyfile_make_directory(const char *path) {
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
