/* The PROXY header, frames, the Noise handshake and the channel. */
#include "fuzz.h"
#include "noise.h"
#include "proxy_header.h"

#include <sodium.h>

enum { STAGES = 3 };

/* A real conversation, frozen before each message is read. */
static struct noise_handshake readers[STAGES];
static struct noise_channel client_channel, server_channel;
static uint8_t messages[STAGES][NOISE_MAX_HANDSHAKE_BYTES];
static size_t message_sizes[STAGES];

static void converse(void) {
    static struct noise_keypair keys[2];
    struct noise_handshake sides[2];
    int started = sodium_init();
    assert(started >= 0);
    for (int i = 0; i < 2; i++) {
        noise_keypair_generate(&keys[i]);
        noise_handshake_start(&sides[i], i ? NOISE_SERVER : NOISE_CLIENT, &keys[i]);
    }
    for (int stage = 0; stage < STAGES; stage++) {
        struct noise_handshake *reader = &sides[1 - stage % 2];
        uint8_t copy[NOISE_MAX_HANDSHAKE_BYTES];
        message_sizes[stage] = noise_handshake_write(&sides[stage % 2], copy);
        memcpy(messages[stage], copy, sizeof copy);
        readers[stage] = *reader;
        bool read = noise_handshake_read(reader, (struct bytes){copy, message_sizes[stage]});
        assert(read);
    }
    noise_handshake_finish(&sides[0], &client_channel);
    noise_handshake_finish(&sides[1], &server_channel);
}

/* The frame is laid over the genuine message, so that mutations stay close to it. */
static void read_as_handshake(struct bytes frame, int stage) {
    struct noise_handshake reader = readers[stage];
    uint8_t *message = (uint8_t *)fuzz_string(frame.data, frame.size);
    for (size_t i = 0; i < frame.size && i < message_sizes[stage]; i++)
        message[i] ^= messages[stage][i];
    bool genuine = frame.size == message_sizes[stage] && sodium_is_zero(frame.data, frame.size);
    bool read = noise_handshake_read(&reader, (struct bytes){message, frame.size});
    /* Only the first message is unauthenticated. */
    assert(read == genuine || (stage == 0 && !genuine));
    uint8_t answer[NOISE_MAX_HANDSHAKE_BYTES];
    if (read && stage < STAGES - 1) noise_handshake_write(&reader, answer);
    free(message);
}

static void send_through_channel(struct bytes frame) {
    if (frame.size > NOISE_MAX_PLAINTEXT_BYTES) return;
    struct noise_channel client = client_channel, server = server_channel;
    uint8_t *sealed = allocate(FRAME_HEADER_BYTES + frame.size + NOISE_TAG_BYTES);
    size_t size = noise_seal(&client, frame.data, frame.size, sealed);
    struct bytes body = {sealed + FRAME_HEADER_BYTES, size - FRAME_HEADER_BYTES};
    bool opened = noise_open(&server, &body);
    assert(opened && body.size == frame.size);
    assert(!frame.size || memcmp(body.data, frame.data, frame.size) == 0);
    bool forged = noise_open(&server, &frame);
    assert(!forged);
    free(sealed);
}

/* Gives the frames in the stream, each after its size, as reads of `step` bytes find them. */
static struct buffer split(const uint8_t *data, size_t size, size_t step, size_t max_bytes) {
    struct buffer frames = {0};
    struct framer framer = {0};
    enum frame_status status = FRAME_NEED_MORE;
    for (size_t at = 0; at < size && status != FRAME_TOO_BIG; at += step) {
        size_t length = size - at < step ? size - at : step;
        uint8_t *read = memcpy(allocate(length), data + at, length);
        struct bytes input = {read, length}, frame;
        while ((status = frame_next(&framer, max_bytes, &input, &frame)) == FRAME_READY) {
            assert(frame.size <= max_bytes);
            buffer_append(&frames, &frame.size, sizeof frame.size);
            buffer_append(&frames, frame.data, frame.size);
        }
        free(read);
    }
    framer_free(&framer);
    return frames;
}

/* However a header is cut, it is not judged until its last byte. */
static void read_proxy_header(const uint8_t *data, size_t size) {
    uint8_t address[16] = {0};
    struct bytes input = {(uint8_t *)data, size};
    enum proxy_status status = proxy_header_take(&input, address);
    size_t taken = size - input.size;
    assert(taken <= PROXY_MAX_HEADER_BYTES && input.data == data + taken);
    assert(status == PROXY_READY ? taken > 0 : !taken && sodium_is_zero(address, sizeof address));
    if (!taken) return;
    struct bytes cut = {(uint8_t *)data, data[size - 1] % taken};
    status = proxy_header_take(&cut, address);
    assert(status == PROXY_NEED_MORE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!message_sizes[0]) converse();
    read_proxy_header(data, size);
    if (size < 2) return 0;
    size_t max_bytes = data[0] & 0x80 ? FRAME_MAX_BYTES : NOISE_MAX_HANDSHAKE_BYTES;
    struct buffer whole = split(data + 2, size - 2, size, max_bytes);
    struct buffer pieces = split(data + 2, size - 2, 1 + data[1], max_bytes);
    assert(whole.size == pieces.size);
    if (whole.size) {
        assert(memcmp(whole.data, pieces.data, whole.size) == 0);
        struct bytes first = {.data = whole.data + sizeof first.size};
        memcpy(&first.size, whole.data, sizeof first.size);
        read_as_handshake(first, data[0] % STAGES);
        send_through_channel(first);
    }
    buffer_free(&whole);
    buffer_free(&pieces);
    return 0;
}
