#include "socket.h"

#include <errno.h>
#include <unistd.h>
#include <utlist.h>

/* An address's share of a pass is at most 16 reads, or some 50 of the smallest frames. */
enum { SHARE_BYTES = 1024, READ_COSTS_BYTES = 64 };

struct backlog {
    struct socket *socket;
    struct buffer bytes;
    size_t sent;
    uint64_t since_ms;
    struct backlog *prev, *next;
};

static void join_group(struct socket *socket, struct socket_group *group) {
    socket->group = group;
    group->count++;
    (group->in_background ? uv_unref : uv_ref)((uv_handle_t *)&socket->poll);
}

struct socket *socket_open(struct socket_group *group, int descriptor) {
    struct socket *socket = allocate(sizeof *socket);
    *socket = (struct socket){.descriptor = descriptor};
    if (uv_poll_init(group->loop, &socket->poll, descriptor) != 0) {
        close(descriptor);
        free(socket);
        return NULL;
    }
    join_group(socket, group);
    return socket;
}

void socket_set_owner(struct socket *socket, const struct socket_handler *handler, void *owner) {
    socket->handler = handler;
    socket->poll.data = owner;
}

bool socket_take_quota(struct socket *socket, size_t max_connections) {
    socket->quota = quota_enter(&socket->group->quotas, socket->address, max_connections);
    return socket->quota != NULL;
}

void socket_drop_quota(struct socket *socket) {
    struct socket_group *group = socket->group;
    if (socket->quota) quota_leave(&group->quotas, socket->quota, uv_now(group->loop));
    socket->quota = NULL;
}

void socket_move(struct socket *socket, struct socket_group *group) {
    socket_drop_quota(socket);
    socket->group->count--;
    join_group(socket, group);
}

struct fair_turn *socket_queue(const struct socket *socket, struct fair_queue *queue, void *item) {
    return fair_queue_join(queue, socket->quota ? (uintptr_t)socket->quota : FAIR_NO_KEY, item);
}

bool socket_is_closing(const struct socket *socket) {
    return uv_is_closing((const uv_handle_t *)&socket->poll);
}

static size_t backlog_size(const struct socket *socket) {
    return socket->backlog ? socket->backlog->bytes.size - socket->backlog->sent : 0;
}

static void drop_backlog(struct socket *socket) {
    if (!socket->backlog) return;
    socket->group->backlog_bytes -= backlog_size(socket);
    DL_DELETE(socket->group->backlogs, socket->backlog);
    buffer_free(&socket->backlog->bytes);
    free(socket->backlog);
    socket->backlog = NULL;
}

static void on_closed(uv_handle_t *handle) {
    struct socket *socket = (struct socket *)handle;
    socket->handler->closed(handle->data);
    socket_drop_quota(socket);
    free(socket);
}

void socket_close(struct socket *socket) {
    if (socket_is_closing(socket)) return;
    drop_backlog(socket);
    fair_turn_end(&socket->turn);
    socket->group->count--;
    uv_close((uv_handle_t *)&socket->poll, on_closed);
    close(socket->descriptor);
}

void socket_finish(struct socket *socket) {
    socket->finishing = true;
    if (!socket->backlog) socket_close(socket);
}

static void close_slow_reader(struct socket *socket) {
    socket->group->slow_readers_closed++;
    socket_close(socket);
}

bool sockets_close_stalled(struct socket_group *group, uint64_t limit_ms) {
    bool stalled = group->backlogs && uv_now(group->loop) - group->backlogs->since_ms > limit_ms;
    if (stalled) close_slow_reader(group->backlogs->socket);
    return stalled;
}

static bool may_retry(void) {
    return errno == EAGAIN || errno == EINTR || errno == ENOBUFS;
}

ssize_t socket_read(struct socket *socket, void *bytes, size_t size) {
    if (socket->quota && size > SHARE_BYTES) size = SHARE_BYTES;
    ssize_t got = recv(socket->descriptor, bytes, size, 0);
    if (socket->quota && got > 0) socket->quota->read_in_pass += (uint32_t)got;
    if (got >= 0) return got ? got : SOCKET_ENDED;
    return may_retry() ? 0 : SOCKET_BROKEN;
}

/* Returns how many bytes the kernel took, or -1 after closing the socket. */
static ssize_t try_to_send(struct socket *socket, const void *bytes, size_t size) {
    ssize_t sent = send(socket->descriptor, bytes, size, MSG_NOSIGNAL);
    if (sent < 0 && may_retry()) return 0;
    if (sent < 0) socket_close(socket);
    return sent;
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void watch(struct socket *socket) {
    int events =
        (socket->reading && !socket->turn ? UV_READABLE : 0) | (socket->backlog ? UV_WRITABLE : 0);
    if (!socket_is_closing(socket)) uv_poll_start(&socket->poll, events, on_ready);
}

void socket_set_reading(struct socket *socket, bool reading) {
    if (socket->reading == reading) return;
    socket->reading = reading;
    fair_turn_end(&socket->turn);
    watch(socket);
}

static void send_backlog(struct socket *socket) {
    struct backlog *backlog = socket->backlog;
    ssize_t sent = try_to_send(socket, backlog->bytes.data + backlog->sent, backlog_size(socket));
    if (sent < 0) return;
    backlog->sent += (size_t)sent;
    socket->group->backlog_bytes -= (size_t)sent;
    if (!backlog_size(socket) && socket->finishing) {
        socket_close(socket);
    } else if (!backlog_size(socket)) {
        drop_backlog(socket);
        watch(socket);
        socket->handler->drained(socket->poll.data);
    } else if (backlog->sent > backlog_size(socket)) {
        /* No sooner, or a long backlog would be moved once for each little that is sent. */
        buffer_consume(&backlog->bytes, backlog->sent);
        backlog->sent = 0;
    }
}

static bool is_swamped(const struct socket_group *group) {
    return group->is_swamped && group->is_swamped(group->context);
}

/* Returns false if the socket's address has had its share of this pass. */
static bool pay_for_read(struct socket *socket) {
    struct quota *quota = socket->quota;
    if (!quota) return true;
    if (quota->pass != socket->group->pass) quota->read_in_pass = 0;
    quota->pass = socket->group->pass;
    if (quota->read_in_pass >= SHARE_BYTES) return false;
    quota->read_in_pass += READ_COSTS_BYTES;
    return true;
}

static void read_or_wait(struct socket *socket) {
    if (!is_swamped(socket->group) && pay_for_read(socket)) {
        socket->handler->readable(socket->poll.data);
    } else {
        socket->turn = socket_queue(socket, &socket->group->unread, socket);
        watch(socket);
    }
}

/* Those that wait come first, since they have the new pass's shares before the loop does. */
bool sockets_resume(struct socket_group *group) {
    bool any_read = false;
    group->pass++;
    for (size_t spent = 0; spent < group->unread.ready_count && !is_swamped(group);) {
        struct socket *socket = fair_queue_start(&group->unread);
        if (pay_for_read(socket)) {
            spent = 0;
            any_read = true;
            fair_turn_end(&socket->turn);
            watch(socket);
            socket->handler->readable(socket->poll.data);
        } else {
            spent++;
            fair_turn_put_back(socket->turn);
        }
    }
    return any_read;
}

/* libuv stops watching a broken socket. A read or a send will find the error, but only after what
 * the client sent before it. */
static void on_ready(uv_poll_t *poll, int status, int events) {
    struct socket *socket = (struct socket *)poll;
    if (status < 0) {
        events = UV_READABLE | UV_WRITABLE;
        watch(socket);
    }
    if (events & UV_READABLE && socket->reading && !socket->turn) read_or_wait(socket);
    if (events & UV_WRITABLE && socket->backlog) send_backlog(socket);
}

static void add_to_backlog(struct socket *socket, const uint8_t *bytes, size_t size) {
    struct socket_group *group = socket->group;
    if (!socket->backlog) {
        socket->backlog = allocate(sizeof *socket->backlog);
        *socket->backlog = (struct backlog){.socket = socket, .since_ms = uv_now(group->loop)};
        DL_APPEND(group->backlogs, socket->backlog);
        watch(socket);
    }
    buffer_append(&socket->backlog->bytes, bytes, size);
    group->backlog_bytes += size;
}

bool socket_write(struct socket *socket, const void *bytes, size_t size) {
    if (socket_is_closing(socket)) return false;
    ssize_t sent = socket->backlog ? 0 : try_to_send(socket, bytes, size);
    if (sent == (ssize_t)size) return true;
    const uint32_t *max_bytes = socket->group->max_backlog_bytes;
    if (max_bytes && backlog_size(socket) >= *max_bytes)
        close_slow_reader(socket);
    else if (sent >= 0)
        add_to_backlog(socket, (const uint8_t *)bytes + sent, size - (size_t)sent);
    return false;
}
