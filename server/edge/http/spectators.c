#include "spectators.h"

#include <string.h>
#include <utlist.h>

enum {
    SPECTATORS_PER_STEP = 4,
    /* Streams leave one connection in this many for pages, probes and metrics. */
    SHARE_KEPT_FROM_STREAMS = 8,
};

struct http_stream {
    struct spectators *all;
    void (*left)(void *owner);
    void *owner;
    struct feed feed;
    struct buffer snapshot;
    size_t size;
    bool ended, complete;
    struct http_stream *prev, *next;
};

struct spectator {
    struct feed_reader reader; /* First, so that it leads here. */
    struct http_stream *stream;
    struct socket *socket;
    uint32_t ban_changes; /* Their count when it was last checked against them. */
    bool chunked;
};

/* One system call for what is already in `out`, the body in its chunk, and the end if it is due. */
static void send_body(struct spectator *spectator, struct bytes body) {
    const struct http_stream *stream = spectator->stream;
    struct buffer *out = &stream->all->out;
    bool chunk = spectator->chunked && body.size;
    if (chunk) buffer_print(out, "%zx\r\n", body.size);
    if (body.size) buffer_append(out, body.data, body.size);
    if (chunk) buffer_append(out, "\r\n", 2);
    if (spectator->chunked && stream->complete) buffer_print(out, "0\r\n\r\n");
    if (out->size) socket_write(spectator->socket, out->data, out->size);
    buffer_clear(out);
    if (stream->ended) socket_finish(spectator->socket);
}

static void catch_up(void *owner) {
    struct spectator *spectator = owner;
    struct http_stream *stream = spectator->stream;
    if (spectator->ban_changes != stream->all->ban_changes &&
        http_port_bans(stream->all->port, spectator->socket))
        socket_close(spectator->socket);
    spectator->ban_changes = stream->all->ban_changes;
    if (spectator->socket->backlog || socket_is_closing(spectator->socket)) return;
    struct bytes unread;
    if (!feed_take(&stream->feed, &spectator->reader, &unread)) {
        unread = (struct bytes){stream->snapshot.data, stream->snapshot.size};
        stream->all->skipped++;
    }
    send_body(spectator, unread);
}

static void serve(void *context, struct feed_reader *reader) {
    (void)context;
    catch_up(reader);
}

/* A spectator has nothing more to say, so a socket with something to read has ended. */
static void hang_up(void *owner) {
    struct spectator *spectator = owner;
    socket_close(spectator->socket);
}

static void free_if_done(struct http_stream *stream) {
    if (stream->size) return;
    DL_DELETE(stream->all->streams, stream);
    buffer_free(&stream->snapshot);
    free(stream);
}

static void on_closed(void *owner) {
    struct spectator *spectator = owner;
    struct http_stream *stream = spectator->stream;
    feed_leave(&stream->all->rounds, &stream->feed, &spectator->reader);
    stream->size--;
    stream->all->count--;
    if (spectator->socket->quota) spectator->socket->quota->slots--;
    free(spectator);
    if (stream->ended)
        free_if_done(stream);
    else
        stream->left(stream->owner);
}

struct http_stream *http_stream_open(struct spectators *all, void (*left)(void *owner),
                                     void *owner) {
    struct http_stream *stream = allocate(sizeof *stream);
    *stream = (struct http_stream){.all = all, .left = left, .owner = owner};
    DL_APPEND(all->streams, stream);
    return stream;
}

static void keep_snapshot(struct http_stream *stream, const char *text) {
    buffer_clear(&stream->snapshot);
    buffer_append(&stream->snapshot, text, strlen(text));
}

void http_stream_join(struct http_stream *stream, struct exchange *exchange, const char *type,
                      const char *snapshot) {
    static const struct socket_handler handler = {hang_up, catch_up, on_closed};
    struct spectators *all = stream->all;
    struct quota *quota = exchange->socket->quota;
    size_t most = all->port->max_connections;
    most -= (most + SHARE_KEPT_FROM_STREAMS - 1) / SHARE_KEPT_FROM_STREAMS;
    bool full = all->count >= most;
    if (full || (quota && quota->slots >= quota_share(most - all->count))) {
        exchange_fail(exchange,
                      http_port_refusal(all->port, full ? REFUSAL_FULL : REFUSAL_CROWDING));
        return;
    }
    if (quota) quota->slots++;
    struct spectator *spectator = allocate(sizeof *spectator);
    *spectator = (struct spectator){.stream = stream, .chunked = exchange->request.knows_chunks};
    spectator->socket = exchange_hand_over(exchange, NULL);
    socket_set_owner(spectator->socket, &handler, spectator);
    socket_set_reading(spectator->socket, true);
    feed_join(&stream->feed, &spectator->reader);
    stream->size++;
    all->count++;
    if (!stream->snapshot.size && *snapshot) keep_snapshot(stream, snapshot);
    response_start(&all->out, 200, (struct content){.type = type}, false);
    /* X-Accel-Buffering has nginx pass each board on at once. */
    buffer_print(&all->out, "X-Accel-Buffering: no\r\n%s\r\n",
                 spectator->chunked ? "Transfer-Encoding: chunked\r\n" : "");
    send_body(spectator, (struct bytes){(uint8_t *)snapshot, strlen(snapshot)});
}

size_t http_stream_size(const struct http_stream *stream) {
    return stream->size;
}

void http_stream_publish(struct http_stream *stream, const char *text, bool is_snapshot) {
    feed_append(&stream->all->rounds, &stream->feed, (struct bytes){(uint8_t *)text, strlen(text)});
    if (is_snapshot) keep_snapshot(stream, text);
}

void http_stream_end(struct http_stream *stream, bool complete) {
    stream->ended = true;
    stream->complete = complete;
    feed_call_round(&stream->all->rounds, &stream->feed);
    free_if_done(stream);
}

bool spectators_serve(struct spectators *all) {
    uint32_t ban_changes = core_stats(engine_core(all->port->engine))->address_ban_changes;
    if (all->ban_changes != ban_changes)
        for (struct http_stream *stream = all->streams; stream; stream = stream->next)
            feed_call_round(&all->rounds, &stream->feed);
    all->ban_changes = ban_changes;
    bool due = all->rounds.feeds != NULL;
    rounds_serve(&all->rounds, SPECTATORS_PER_STEP, serve, NULL);
    return due;
}

void spectators_close(struct spectators *all) {
    while (spectators_serve(all)) continue;
    for (struct http_stream *stream = all->streams; stream; stream = stream->next)
        for (struct feed_reader *reader = stream->feed.readers; reader; reader = reader->next)
            hang_up(reader);
    buffer_free(&all->out);
}
