#include "connection.h"

#include "goodbye.h"
#include "log.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct queued_write {
    uv_write_t request;
    uint32_t cost_bytes; /* With the request, which outweighs a small write. */
    uint8_t bytes[];
};

static uv_stream_t *stream_of(struct connection *connection) {
    return (uv_stream_t *)&connection->tcp;
}

bool connection_is_closing(const struct connection *connection) {
    return uv_is_closing((const uv_handle_t *)&connection->tcp);
}

static void on_closed(uv_handle_t *handle) {
    struct connection *connection = (struct connection *)handle;
    struct net *net = connection->net;
    if (connection->session) core_disconnect(engine_core(net->engine), connection->session);
    if (connection->paused) DL_DELETE2(net->paused, connection, prev_paused, next_paused);
    origin_leave(&net->origins, connection->origin, uv_now(handle->loop));
    opening_end(connection);
    DL_DELETE(net->connections, connection);
    framer_free(&connection->framer);
    sodium_memzero(&connection->channel, sizeof connection->channel);
    free(connection);
}

void connection_close(struct connection *connection) {
    if (connection_is_closing(connection)) return;
    connection->net->stats.connections--;
    uv_close((uv_handle_t *)&connection->tcp, on_closed);
}

static void on_written(uv_write_t *request, int status) {
    struct connection *connection = (struct connection *)request->handle;
    struct net *net = connection->net;
    uint32_t cost_bytes = ((struct queued_write *)request)->cost_bytes;
    connection->backlog_bytes -= cost_bytes;
    net->stats.output_backlog_bytes -= cost_bytes;
    free(request);
    if (status < 0)
        connection_close(connection);
    else if (!connection_is_closing(connection) && !connection->backlog_bytes)
        core_drained(engine_core(net->engine), connection->session);
}

static void queue(struct connection *connection, const uint8_t *bytes, size_t size) {
    struct net *net = connection->net;
    struct queued_write *write = reallocate(NULL, sizeof *write + size);
    write->cost_bytes = (uint32_t)(sizeof *write + size);
    uv_buf_t buffer = uv_buf_init(memcpy(write->bytes, bytes, size), (unsigned)size);
    if (uv_write(&write->request, stream_of(connection), &buffer, 1, on_written) == 0) {
        connection->backlog_bytes += write->cost_bytes;
        net->stats.output_backlog_bytes += write->cost_bytes;
        return;
    }
    free(write);
    connection_close(connection);
}

/* Not uv_try_write, whose write() takes the file layer's slower way to the socket. Returns how many
 * bytes were taken, or -1 if the connection is broken. */
static ssize_t try_to_send(struct connection *connection, const uint8_t *bytes, size_t size) {
    uv_os_fd_t descriptor;
    if (uv_fileno((uv_handle_t *)&connection->tcp, &descriptor) != 0) return -1;
    if (connection->backlog_bytes) return 0;
    ssize_t sent = send(descriptor, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    return sent < 0 && (errno == EAGAIN || errno == EINTR || errno == ENOBUFS) ? 0 : sent;
}

bool connection_write(struct connection *connection, const uint8_t *bytes, size_t size) {
    ssize_t written = try_to_send(connection, bytes, size);
    if (written == (ssize_t)size) return true;
    if (written < 0 || !connection->session) {
        connection_close(connection);
    } else if (connection->backlog_bytes >= connection->net->settings->output_backlog_bytes) {
        connection->net->stats.slow_readers_closed++;
        connection_close(connection);
    } else {
        queue(connection, bytes + written, size - (size_t)written);
    }
    return false;
}

static bool send_envelope(void *link, const uint8_t *envelope, size_t size) {
    struct connection *connection = link;
    uint8_t *frame = connection->net->output;
    if (connection->opening && core_is_greeted(connection->session)) opening_end(connection);
    return connection_write(connection, frame,
                            noise_seal(&connection->channel, envelope, size, frame));
}

static void close_link(void *link) {
    connection_close(link);
}

const struct transport connection_link = {send_envelope, close_link};

static void say_goodbye(struct connection *connection, Meadow__Goodbye *goodbye) {
    uint8_t *frame = connection->net->output, *body = frame + FRAME_HEADER_BYTES;
    if (connection->secure) {
        Meadow__Event event = MEADOW__EVENT__INIT, *events = &event;
        event.kind_case = MEADOW__EVENT__KIND_GOODBYE;
        event.goodbye = goodbye;
        Meadow__Envelope envelope = MEADOW__ENVELOPE__INIT;
        envelope.n_events = 1;
        envelope.events = &events;
        send_envelope(connection, body, meadow__envelope__pack(&envelope, body));
    } else {
        /* An empty frame, which no handshake message is, then the Goodbye in the clear. */
        size_t size = meadow__goodbye__pack(goodbye, body + FRAME_HEADER_BYTES);
        frame_write_header(frame, 0);
        frame_write_header(body, size);
        connection_write(connection, frame, 2 * FRAME_HEADER_BYTES + size);
    }
}

void connection_refuse(struct connection *connection, const char *code, const char *message,
                       bool come_back) {
    if (connection_is_closing(connection)) return;
    core_count_refusal(engine_core(connection->net->engine), code);
    log_line(LOG_LEVEL_DEBUG, "turned a connection away: %s", code);
    struct goodbye space;
    say_goodbye(connection, goodbye_fill(&space, code, message, come_back));
    connection_close(connection);
}

void connection_take_frames(struct connection *connection, struct bytes input) {
    struct net *net = connection->net;
    struct core *core = engine_core(net->engine);
    struct bytes frame;
    enum frame_status status;
    while ((status = frame_next(&connection->framer, net->settings->frame_bytes, &input, &frame)) ==
           FRAME_READY) {
        if (!noise_open(&connection->channel, &frame)) {
            connection_refuse(connection, "bad_frame", "A frame was altered on its way.", true);
            return;
        }
        core_receive(core, connection->session, frame.data, frame.size);
    }
    if (status == FRAME_TOO_BIG)
        connection_refuse(connection, "frame_too_big", "A frame was over this server's limit.",
                          false);
}

/* With the commit backlog full, no buffer is lent, and the requests stay in the socket. */
static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    struct net *net = ((struct connection *)handle)->net;
    *buffer = uv_buf_init((char *)net->input,
                          core_backlogged(engine_core(net->engine)) ? 0 : sizeof net->input);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    struct connection *connection = (struct connection *)stream;
    struct net *net = connection->net;
    if (size == UV_ENOBUFS) {
        uv_read_stop(stream);
        connection->paused = true;
        DL_APPEND2(net->paused, connection, prev_paused, next_paused);
    } else if (size < 0) {
        connection_close(connection);
    } else if (size > 0) {
        struct bytes input = {(uint8_t *)buffer->base, (size_t)size};
        connection->heard_tick = net->tick;
        if (connection->secure)
            connection_take_frames(connection, input);
        else
            opening_queue_input(connection->opening, input);
    }
}

void connection_start_reading(struct connection *connection) {
    if (uv_read_start(stream_of(connection), lend_buffer, on_read) != 0)
        connection_close(connection);
}
