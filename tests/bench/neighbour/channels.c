#include "neighbour.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

uint32_t channel_send(struct channel *channel, Meadow__Request request) {
    request.id = ++channel->last_id;
    size_t size = meadow__request__get_packed_size(&request);
    uint8_t *frame = buffer_extend(&channel->unsent, FRAME_HEADER_BYTES + size + NOISE_TAG_BYTES);
    meadow__request__pack(&request, frame + FRAME_HEADER_BYTES);
    noise_seal(&channel->noise, frame + FRAME_HEADER_BYTES, size, frame);
    channel->unanswered++;
    channel->allowance--;
    return request.id;
}

/* So little is ever unanswered that the socket always has room. */
void channel_flush(struct channel *channel) {
    size_t size = channel->unsent.size;
    channel->unsent.size = 0;
    if (size && send(channel->fd, channel->unsent.data, size, MSG_NOSIGNAL) != (ssize_t)size)
        channel_close(channel);
}

static void write_handshake(struct channel *channel) {
    uint8_t frame[FRAME_HEADER_BYTES + NOISE_MAX_HANDSHAKE_BYTES];
    size_t size = noise_handshake_write(&channel->handshake, frame + FRAME_HEADER_BYTES);
    frame_write_header(frame, size);
    buffer_append(&channel->unsent, frame, FRAME_HEADER_BYTES + size);
}

void channel_open(struct neighbour *self, struct channel *channel) {
    channel->fd = neighbour_dial(self, self->port, channel->number);
    noise_handshake_start(&channel->handshake, NOISE_CLIENT, &self->key);
    write_handshake(channel);
    channel_flush(channel);
}

void channel_close(struct channel *channel) {
    close(channel->fd);
    framer_free(&channel->framer);
    buffer_free(&channel->unsent);
    buffer_free(&channel->cursor);
    *channel = (struct channel){.habit = channel->habit, .number = channel->number, .fd = -1};
}

static bool greet(struct neighbour *self, struct channel *channel, struct bytes frame) {
    if (!noise_handshake_read(&channel->handshake, frame)) return false;
    write_handshake(channel);
    noise_handshake_finish(&channel->handshake, &channel->noise);
    Meadow__Hello hello = MEADOW__HELLO__INIT;
    hello.version = 1;
    hello.name = (ProtobufCBinaryData){strlen(self->name), (uint8_t *)self->name};
    channel_send(channel, REQUEST(HELLO, hello, &hello));
    channel->stage = GREETING;
    return true;
}

void channel_read(struct neighbour *self, struct channel *channel, channel_listener *listener) {
    static uint8_t received[1 << 18];
    ssize_t size = read(channel->fd, received, sizeof received);
    bool good = size > 0;
    struct bytes input = {received, good ? (size_t)size : 0}, frame;
    while (good && frame_next(&channel->framer, FRAME_MAX_BYTES, &input, &frame) == FRAME_READY) {
        if (channel->stage == SHAKING_HANDS)
            good = greet(self, channel, frame);
        else if ((good = noise_open(&channel->noise, &frame)))
            listener(self, channel, frame);
    }
    if (good)
        channel_flush(channel);
    else
        channel_close(channel);
}
