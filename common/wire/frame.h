/* Splits a byte stream into frames, each a 2-byte big-endian length and that many bytes. No I/O. */
#ifndef MEADOW_FRAME_H
#define MEADOW_FRAME_H

#include "buffer.h"

enum { FRAME_HEADER_BYTES = 2, FRAME_MAX_BYTES = 65535 };

/* Starts zeroed. Holds memory only while a frame is split across reads. */
struct framer {
    uint8_t *partial;
    uint32_t have;
    uint8_t header[FRAME_HEADER_BYTES];
};

enum frame_status { FRAME_READY, FRAME_NEED_MORE, FRAME_TOO_BIG };

/* Takes the next whole frame from `input`. The caller may overwrite the frame, which is valid until
 * the next call. Call until FRAME_NEED_MORE; after FRAME_TOO_BIG, drop the stream. */
enum frame_status frame_next(struct framer *framer, size_t max_bytes, struct bytes *input,
                             struct bytes *frame);
void frame_write_header(uint8_t header[FRAME_HEADER_BYTES], size_t size);
void framer_free(struct framer *framer);

#endif
