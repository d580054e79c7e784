#include "websocket.h"

#include <arpa/inet.h>
#include <string.h>

enum { MAX_CONTROL_BYTES = 125, MASK_BYTES = 4 };

struct frame_reader {
    wslay_frame_context_ptr wslay;
    struct bytes input;
    uint64_t held_bytes;    /* Given to wslay, and in no frame that it has finished. */
    uint64_t payload_bytes; /* Of the frame that it is reading, so far. */
    uint8_t ping[MAX_CONTROL_BYTES];
};

static wslay_frame_context_ptr open_context(struct wslay_frame_callbacks callbacks, void *owner) {
    wslay_frame_context_ptr context;
    if (wslay_frame_context_init(&context, &callbacks, owner) != 0) abort(); /* Out of memory. */
    return context;
}

/* ---- Writing */

static ssize_t collect(const uint8_t *bytes, size_t size, int flags, void *frame) {
    (void)flags;
    buffer_append(frame, bytes, size);
    return (ssize_t)size;
}

static struct bytes write_frame(struct websocket_codec *codec, uint8_t opcode, const void *payload,
                                size_t size) {
    if (!codec->writer)
        codec->writer =
            open_context((struct wslay_frame_callbacks){.send_callback = collect}, &codec->frame);
    codec->frame.size = 0;
    struct wslay_frame_iocb frame = {
        .fin = 1, .opcode = opcode, .payload_length = size, .data = payload, .data_length = size};
    wslay_frame_send(codec->writer, &frame);
    return (struct bytes){codec->frame.data, codec->frame.size};
}

struct bytes websocket_wrap(struct websocket_codec *codec, const uint8_t *bytes, size_t size) {
    return write_frame(codec, WSLAY_BINARY_FRAME, bytes, size);
}

struct bytes websocket_close_frame(struct websocket_codec *codec, uint16_t status) {
    return write_frame(codec, WSLAY_CONNECTION_CLOSE, &(uint16_t){htons(status)}, sizeof status);
}

/* ---- Reading */

static ssize_t supply(uint8_t *bytes, size_t size, int flags, void *owner) {
    (void)flags;
    struct frame_reader *reader = owner;
    if (size > reader->input.size) size = reader->input.size;
    if (!size) return -1;
    memcpy(bytes, reader->input.data, size);
    reader->input = (struct bytes){reader->input.data + size, reader->input.size - size};
    reader->held_bytes += size;
    return (ssize_t)size;
}

static struct frame_reader *borrow_reader(struct websocket_codec *codec) {
    struct frame_reader *reader = codec->spare;
    codec->spare = NULL;
    if (reader) return reader;
    reader = allocate(sizeof *reader);
    reader->wslay = open_context((struct wslay_frame_callbacks){.recv_callback = supply}, reader);
    return reader;
}

static void free_reader(struct frame_reader *reader) {
    if (reader) wslay_frame_context_free(reader->wslay);
    free(reader);
}

/* wslay does not say when it is between frames, but it takes each length only in its shortest form,
 * so a frame's size follows from its payload's. */
static uint64_t frame_size(uint64_t payload) {
    uint64_t length_bytes = payload > UINT16_MAX ? 8 : payload > MAX_CONTROL_BYTES ? 2 : 0;
    return 2 + length_bytes + MASK_BYTES + payload;
}

static uint16_t close_status_for(const struct websocket *socket,
                                 const struct wslay_frame_iocb *part) {
    if (part->rsv || !part->mask) return WSLAY_CODE_PROTOCOL_ERROR;
    switch (part->opcode) {
    case WSLAY_BINARY_FRAME:
        return socket->in_message ? WSLAY_CODE_PROTOCOL_ERROR : 0;
    case WSLAY_CONTINUATION_FRAME:
        return socket->in_message ? 0 : WSLAY_CODE_PROTOCOL_ERROR;
    case WSLAY_PING:
    case WSLAY_PONG:
        return 0;
    case WSLAY_TEXT_FRAME:
        return WSLAY_CODE_UNSUPPORTED_DATA;
    case WSLAY_CONNECTION_CLOSE:
        return WSLAY_CODE_NORMAL_CLOSURE;
    default:
        return WSLAY_CODE_PROTOCOL_ERROR;
    }
}

/* Of several pings only the last needs an answer. */
static void take_part(struct websocket_codec *codec, struct websocket *socket,
                      const struct wslay_frame_iocb *part, struct bytes *stream,
                      struct bytes *pong) {
    struct frame_reader *reader = socket->reader;
    bool is_data = !wslay_is_ctrl_frame(part->opcode);
    if (is_data) {
        memcpy(stream->data + stream->size, part->data, part->data_length);
        stream->size += part->data_length;
    } else if (part->opcode == WSLAY_PING) {
        memcpy(reader->ping + reader->payload_bytes, part->data, part->data_length);
    }
    reader->payload_bytes += part->data_length;
    if (reader->payload_bytes < part->payload_length) return;
    if (is_data) socket->in_message = !part->fin;
    if (part->opcode == WSLAY_PING)
        *pong = write_frame(codec, WSLAY_PONG, reader->ping, reader->payload_bytes);
    reader->held_bytes -= frame_size(reader->payload_bytes);
    reader->payload_bytes = 0;
}

/* wslay keeps no payload from one call to the next, so what is written never overtakes what is
 * read. */
struct websocket_news websocket_unwrap(struct websocket_codec *codec, struct websocket *socket,
                                       struct bytes *input) {
    if (!socket->reader) socket->reader = borrow_reader(codec);
    struct frame_reader *reader = socket->reader;
    struct websocket_news news = {0};
    reader->input = *input;
    input->size = 0;
    while (reader->input.size || reader->held_bytes) {
        struct wslay_frame_iocb part;
        ssize_t status = wslay_frame_recv(reader->wslay, &part);
        if (status == WSLAY_ERR_WANT_READ) return news;
        news.close_status =
            status < 0 ? WSLAY_CODE_PROTOCOL_ERROR : close_status_for(socket, &part);
        if (news.close_status) return news;
        take_part(codec, socket, &part, input, &news.pong);
    }
    free_reader(codec->spare);
    codec->spare = reader;
    socket->reader = NULL;
    return news;
}

void websocket_free(struct websocket *socket) {
    free_reader(socket->reader);
    socket->reader = NULL;
}

void websocket_codec_free(struct websocket_codec *codec) {
    free_reader(codec->spare);
    if (codec->writer) wslay_frame_context_free(codec->writer);
    buffer_free(&codec->frame);
}
