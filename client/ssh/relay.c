#include "relay.h"

#include <errno.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 16 * 1024,
    MAX_INPUT_BYTES = 4 * 1024 * 1024, /* Well above the window that libssh grants. */
};

/* Any read makes libssh grant a new window, so all that it holds is taken at once, or nothing. */
static bool take_input(struct relay *relay) {
    struct buffer *unsent = &relay->unsent[STDIN_FILENO];
    int waiting = ssh_channel_poll(relay->channel, false);
    if (waiting == SSH_ERROR || waiting > MAX_INPUT_BYTES) return false;
    if (unsent->size) return true;
    if (waiting == SSH_EOF) program_close_stream(&relay->program, STDIN_FILENO);
    return waiting <= 0 ||
           ssh_channel_read_nonblocking(relay->channel, buffer_extend(unsent, (size_t)waiting),
                                        (uint32_t)waiting, false) == waiting;
}

static void give_input(struct relay *relay) {
    struct buffer *unsent = &relay->unsent[STDIN_FILENO];
    ssize_t size = write(relay->program.streams[STDIN_FILENO], unsent->data, unsent->size);
    if (size >= 0 || errno != EAGAIN)
        buffer_consume(unsent, size < 0 ? unsent->size : (size_t)size);
}

static void take_output(struct relay *relay, int stream) {
    uint8_t chunk[CHUNK_BYTES];
    ssize_t size = read(relay->program.streams[stream], chunk, sizeof chunk);
    if (size > 0)
        buffer_append(&relay->unsent[stream], chunk, (size_t)size);
    else if (size == 0 || errno != EAGAIN)
        program_close_stream(&relay->program, stream);
}

static bool give_output(struct relay *relay, int stream) {
    struct buffer *unsent = &relay->unsent[stream];
    uint32_t size = ssh_channel_window_size(relay->channel);
    if (size > unsent->size) size = (uint32_t)unsent->size;
    if (!size || ssh_get_status(ssh_channel_get_session(relay->channel)) & SSH_WRITE_PENDING)
        return true;
    int sent = (stream == STDERR_FILENO ? ssh_channel_write_stderr
                                        : ssh_channel_write)(relay->channel, unsent->data, size);
    if (sent > 0) buffer_consume(unsent, (size_t)sent);
    return sent != SSH_ERROR;
}

bool relay_advance(struct relay *relay, struct pollfd streams[3]) {
    const int *fds = relay->program.streams;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fds[stream] >= 0 && !relay->unsent[stream].size) take_output(relay, stream);
        if (!give_output(relay, stream)) return false;
    }
    /* Input comes last, since writing to the channel also reads from the socket. */
    if (!take_input(relay)) return false;
    bool has_input = relay->unsent[STDIN_FILENO].size;
    if (has_input) give_input(relay);
    streams[STDIN_FILENO] = (struct pollfd){has_input ? fds[STDIN_FILENO] : -1, POLLOUT, 0};
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        streams[stream] = (struct pollfd){relay->unsent[stream].size ? -1 : fds[stream], POLLIN, 0};
    return true;
}

bool relay_is_drained(const struct relay *relay) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (relay->program.streams[stream] >= 0 || relay->unsent[stream].size) return false;
    return true;
}

void relay_free(struct relay *relay) {
    for (size_t i = 0; i < COUNT_OF(relay->unsent); i++) buffer_free(&relay->unsent[i]);
    ssh_channel_free(relay->channel);
    *relay = (struct relay){0};
}
