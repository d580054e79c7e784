/* Carries a stream of bytes in a WebSocket's binary messages, whose boundaries mean nothing. This
 * is the server's end, after the upgrade. Does no I/O. */
#ifndef MEADOW_WEBSOCKET_H
#define MEADOW_WEBSOCKET_H

#include "buffer.h"

#include <wslay/wslay.h>

/* What all the WebSockets of a thread share, since wslay's state is over 4 KiB. Starts zeroed, and
 * must not move. */
struct websocket_codec {
    struct frame_reader *spare;
    wslay_frame_context_ptr writer;
    struct buffer frame;
};

/* Starts zeroed. Holds memory only while a frame is split across reads. */
struct websocket {
    struct frame_reader *reader;
    bool in_message; /* Between the fragments of one. */
};

/* What came besides the stream's bytes. */
struct websocket_news {
    struct bytes pong; /* A frame to send, or empty. Valid until the codec is used again. */
    /* 0 while the socket goes on. Else the status to close it with, which is
     * WSLAY_CODE_NORMAL_CLOSURE if the client asked, and otherwise names its mistake. */
    uint16_t close_status;
};

/* Replaces `input`, in place, with the bytes that it carries. It need not be whole frames. */
struct websocket_news websocket_unwrap(struct websocket_codec *codec, struct websocket *socket,
                                       struct bytes *input);
/* Each returns a whole frame, which is valid until the codec is used again. */
struct bytes websocket_wrap(struct websocket_codec *codec, const uint8_t *bytes, size_t size);
struct bytes websocket_close_frame(struct websocket_codec *codec, uint16_t status);

void websocket_free(struct websocket *socket);
void websocket_codec_free(struct websocket_codec *codec);

#endif
