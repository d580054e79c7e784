#include "keyfile.h"

#include "durable_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HEX_DIGITS = 2 * NOISE_KEY_BYTES, MAX_FILE_BYTES = 512 };

bool keyfile_write_key(const char *path, const uint8_t secret[NOISE_KEY_BYTES]) {
    char text[HEX_DIGITS + 1];
    sodium_bin2hex(text, sizeof text, secret, NOISE_KEY_BYTES);
    text[HEX_DIGITS] = '\n';
    bool written = durable_write(path, text, sizeof text, false);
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
    if (size < 0) snprintf(error, error_size, "cannot read the key %s: %s", path, strerror(errno));
    if (fd >= 0) close(fd);
    if (size < 0) return false;
    bool parsed = parse_key(text, (size_t)size, keypair);
    sodium_memzero(text, sizeof text);
    if (!parsed)
        snprintf(error, error_size, "the key %s is damaged: it should hold %d hex digits", path,
                 HEX_DIGITS);
    return parsed;
}
