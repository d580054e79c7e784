/* What the fuzz targets share. Each gives its input to several related parsers, and asserts what
 * their headers promise. */
#ifndef MEADOW_FUZZ_H
#define MEADOW_FUZZ_H

#include "buffer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy with a NUL after it. Release with free. */
static inline char *fuzz_string(const uint8_t *data, size_t size) {
    char *text = allocate(size + 1);
    return size ? memcpy(text, data, size) : text;
}

/* Ends `text` at its first `separator`, and returns what follows. */
static inline char *fuzz_split(char *text, char separator) {
    char *at = strchr(text, separator);
    if (!at) return text + strlen(text);
    *at = '\0';
    return at + 1;
}

/* Nothing in `text` can drive a terminal. */
static inline void fuzz_assert_printable(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        assert((*at >= ' ' && *at != 0x7f) || *at == '\n');
        assert(at[0] != 0xc2 || at[1] < 0x80 || at[1] > 0x9f);
    }
}

#endif
