/* Heap memory and growable runs of bytes. Callers bound their sizes, so running out of memory is
 * not an operating error: it ends the process with a message. */
#ifndef MEADOW_BUFFER_H
#define MEADOW_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Release with free. */
void *allocate(size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));

/* Borrowed bytes. */
struct bytes {
    uint8_t *data;
    size_t size;
};

/* Starts zeroed. */
struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

/* Adds `size` uninitialised bytes and returns them. Earlier pointers into the buffer go stale. */
void *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *data, size_t size);
/* Appends text, with a NUL behind it that `size` leaves out, so `data` is then a string. */
void buffer_print(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Drops the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);
/* Empties a buffer that is used over and over, giving its memory back if a burst had swollen it. */
void buffer_clear(struct buffer *buffer);
/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

#endif
