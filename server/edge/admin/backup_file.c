#include "backup_file.h"

#include "progress.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define MARK_PREFIX "Meadow backup "
static const char MARK[16] = MARK_PREFIX "1";
enum { HASH_BYTES = 32, CHUNK_BYTES = 1 << 16 };

struct trailer {
    char mark[sizeof MARK];
    uint8_t secret[NOISE_KEY_BYTES], hash[HASH_BYTES];
};
_Static_assert(sizeof(struct trailer) == 80, "the trailer is stored as it is");

/* Returns the first failure: `cause`, or that of the writes that closing flushes. */
static const char *close_stream(FILE *stream, const char *cause) {
    return fclose(stream) == 0 || cause ? cause : strerror(errno);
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

const char *backup_file_seal(const char *path, const struct noise_keypair *key) {
    FILE *stream = fopen(path, "r+b");
    if (!stream) return strerror(errno);
    struct trailer trailer;
    memcpy(trailer.mark, MARK, sizeof MARK);
    memcpy(trailer.secret, key->secret, sizeof trailer.secret);
    bool sealed = fseeko(stream, 0, SEEK_END) == 0 &&
                  hash_database(stream, ftello(stream), &trailer, NULL, trailer.hash) &&
                  fseeko(stream, 0, SEEK_END) == 0 &&
                  fwrite(&trailer, sizeof trailer, 1, stream) == 1;
    return close_stream(stream, sealed ? NULL : strerror(errno));
}

static const char *read_stream(FILE *from, struct noise_keypair *key, FILE *to) {
    struct trailer trailer;
    uint8_t hash[HASH_BYTES];
    if (fseeko(from, -(off_t)sizeof trailer, SEEK_END) != 0 ||
        fread(&trailer, sizeof trailer, 1, from) != 1 ||
        memcmp(trailer.mark, MARK, strlen(MARK_PREFIX)) != 0)
        return "it is not a Meadow backup, or it was cut short";
    if (memcmp(trailer.mark, MARK, sizeof MARK) != 0)
        return "a newer Meadow made it; use that version's meadowctl";
    if (!hash_database(from, ftello(from) - (off_t)sizeof trailer, &trailer, to, hash))
        return strerror(errno);
    if (memcmp(hash, trailer.hash, sizeof hash) != 0)
        return "it has changed since it was made; use another backup";
    noise_keypair_from_secret(key, trailer.secret);
    return NULL;
}

const char *backup_file_read(const char *path, struct noise_keypair *key, const char *copy) {
    FILE *from = fopen(path, "rb");
    if (!from) return strerror(errno);
    FILE *to = copy ? fopen(copy, "wb") : NULL;
    const char *cause = copy && !to ? strerror(errno) : read_stream(from, key, to);
    return close_stream(from, to ? close_stream(to, cause) : cause);
}
