#include "frame.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static size_t announced_size(const struct framer *framer) {
    return (size_t)framer->header[0] << 8 | framer->header[1];
}

static uint8_t *take(struct bytes *input, size_t size) {
    uint8_t *taken = input->data;
    input->data += size;
    input->size -= size;
    return taken;
}

enum frame_status frame_next(struct framer *framer, size_t max_bytes, struct bytes *input,
                             struct bytes *frame) {
    /* `have` counts the header too, so at 0 any memory held is the last frame's. */
    if (framer->have == 0 && framer->partial) framer_free(framer);
    while (framer->have < FRAME_HEADER_BYTES) {
        if (input->size == 0) return FRAME_NEED_MORE;
        framer->header[framer->have++] = *take(input, 1);
    }
    size_t size = announced_size(framer);
    if (size > max_bytes) return FRAME_TOO_BIG;

    if (!framer->partial && input->size >= size) {
        *frame = (struct bytes){take(input, size), size};
        framer->have = 0;
        return FRAME_READY;
    }
    if (input->size == 0) return FRAME_NEED_MORE;

    if (!framer->partial) framer->partial = reallocate(NULL, size);
    size_t held = framer->have - FRAME_HEADER_BYTES;
    size_t more = input->size < size - held ? input->size : size - held;
    memcpy(framer->partial + held, take(input, more), more);
    framer->have += (uint32_t)more;
    if (held + more < size) return FRAME_NEED_MORE;
    *frame = (struct bytes){framer->partial, size};
    framer->have = 0;
    return FRAME_READY;
}

void frame_write_header(uint8_t header[FRAME_HEADER_BYTES], size_t size) {
    assert(size <= FRAME_MAX_BYTES);
    header[0] = (uint8_t)(size >> 8);
    header[1] = (uint8_t)size;
}

void framer_free(struct framer *framer) {
    free(framer->partial);
    *framer = (struct framer){0};
}
