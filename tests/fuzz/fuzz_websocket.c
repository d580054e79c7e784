/* A WebSocket's frames. However the input is cut into reads, and whatever another socket does with
 * the shared codec between them, the same bytes must come out. */
#include "fuzz.h"
#include "websocket.h"

struct outcome {
    struct buffer stream, pong;
    uint16_t close_status;
    bool half_read;
};

/* Each read gets an allocation of its own, so that going past its end is noticed. */
static void take(struct websocket_codec *codec, struct websocket *socket, const uint8_t *data,
                 size_t size, struct outcome *outcome) {
    struct bytes input = {memcpy(allocate(size), data, size), size};
    struct websocket_news news = websocket_unwrap(codec, socket, &input);
    assert(input.size <= size);
    if (input.size) buffer_append(&outcome->stream, input.data, input.size);
    if (news.pong.size) {
        outcome->pong.size = 0;
        buffer_append(&outcome->pong, news.pong.data, news.pong.size);
    }
    outcome->close_status = news.close_status;
    outcome->half_read = socket->reader != NULL;
    free(input.data);
}

static void let_a_neighbour_speak(struct websocket_codec *codec) {
    uint8_t frame[] = {0x82, 0x81, 1, 2, 3, 4, 'a' ^ 1};
    struct websocket neighbour = {0};
    struct bytes input = {frame, sizeof frame};
    struct websocket_news news = websocket_unwrap(codec, &neighbour, &input);
    assert(!news.close_status && input.size == 1 && *input.data == 'a' && !neighbour.reader);
}

static struct outcome read_in_pieces(const uint8_t *data, size_t size, size_t piece) {
    struct websocket_codec codec = {0};
    struct websocket socket = {0};
    struct outcome outcome = {0};
    for (size_t at = 0; at < size && !outcome.close_status; at += piece) {
        take(&codec, &socket, data + at, size - at < piece ? size - at : piece, &outcome);
        let_a_neighbour_speak(&codec);
    }
    websocket_free(&socket);
    websocket_codec_free(&codec);
    return outcome;
}

static bool equal(struct buffer one, struct buffer other) {
    return one.size == other.size && (!one.size || !memcmp(one.data, other.data, one.size));
}

static void release(struct outcome *outcome) {
    buffer_free(&outcome->stream);
    buffer_free(&outcome->pong);
}

/* A frame of ours is a client's once it has a mask, and one of zeros changes nothing. */
static void check_round_trip(const uint8_t *data, size_t size, size_t piece) {
    struct websocket_codec codec = {0};
    struct buffer masked = {0};
    struct bytes frame = websocket_wrap(&codec, data, size);
    buffer_append(&masked, frame.data, frame.size - size);
    buffer_append(&masked, (uint8_t[4]){0}, 4);
    buffer_append(&masked, frame.data + frame.size - size, size);
    masked.data[1] |= 0x80;
    struct outcome outcome = read_in_pieces(masked.data, masked.size, piece);
    assert(!outcome.close_status && !outcome.half_read);
    assert(equal(outcome.stream, (struct buffer){(uint8_t *)data, size, 0}));
    release(&outcome);
    buffer_free(&masked);
    websocket_codec_free(&codec);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    size_t piece = 1 + (size_t)data[size - 1];
    struct outcome whole = read_in_pieces(data, size, size),
                   cut = read_in_pieces(data, size, piece);
    assert(whole.close_status == cut.close_status && whole.half_read == cut.half_read);
    assert(equal(whole.stream, cut.stream) && equal(whole.pong, cut.pong));
    release(&whole);
    release(&cut);
    check_round_trip(data, size, piece);
    return 0;
}
