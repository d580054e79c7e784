#include "buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SWOLLEN_BYTES = 1024 * 1024 };

static void *checked(void *memory) {
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    abort();
}

void *allocate(size_t size) {
    return checked(calloc(1, size ? size : 1));
}

void *reallocate(void *memory, size_t size) {
    return checked(realloc(memory, size ? size : 1));
}

void *buffer_extend(struct buffer *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t needed = buffer->size + size;
        buffer->capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
        buffer->data = reallocate(buffer->data, buffer->capacity);
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_append(struct buffer *buffer, const void *data, size_t size) {
    if (size) memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_print(struct buffer *buffer, const char *format, ...) {
    char piece[512]; /* Most text fits, and is formatted only once. */
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(piece, sizeof piece, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof piece) {
        buffer_append(buffer, piece, size);
    } else {
        va_start(arguments, format);
        vsnprintf(buffer_extend(buffer, size), size, format, arguments);
        va_end(arguments);
    }
    buffer->size--;
}

void buffer_consume(struct buffer *buffer, size_t size) {
    assert(size <= buffer->size);
    buffer->size -= size;
    if (buffer->size) memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_clear(struct buffer *buffer) {
    if (buffer->capacity > SWOLLEN_BYTES && buffer->size < buffer->capacity / 64)
        buffer_free(buffer);
    buffer->size = 0;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}
