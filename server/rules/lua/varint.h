/* Whole numbers in groups of seven bits, lowest first, as in protobuf. */
#ifndef MEADOW_VARINT_H
#define MEADOW_VARINT_H

#include "buffer.h"

enum { VARINT_MAX_BYTES = 10 };

/* Returns the size. */
static inline size_t varint_write(uint8_t *out, uint64_t number) {
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) out[size++] = (uint8_t)(number | 0x80);
    out[size++] = (uint8_t)number;
    return size;
}

/* Makes room at the end, without adding to the size, and returns it. */
static inline uint8_t *varint_reserve(struct buffer *out, size_t size) {
    if (out->capacity - out->size < size) {
        buffer_extend(out, size);
        out->size -= size;
    }
    return out->data + out->size;
}

static inline void varint_append(struct buffer *out, uint64_t number) {
    size_t size = varint_write(varint_reserve(out, VARINT_MAX_BYTES), number);
    out->size += size;
}

/* False if the number does not end before `end`. */
static inline bool varint_read(const uint8_t **at, const uint8_t *end, uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

#endif
