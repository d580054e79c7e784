/* An accepted socket: reads, writes that wait in a backlog, and the rules for slow readers. It does
 * not know what its bytes mean. That is up to its owner, which can change, as when an HTTP request
 * becomes a stream. In one pass of the loop only so much is read from one address, and its other
 * sockets wait their turn. */
#ifndef MEADOW_SOCKET_H
#define MEADOW_SOCKET_H

#include "buffer.h"
#include "fair_queue.h"
#include "quota.h"

#include <uv.h>

/* Only the loop and sockets_resume call these. */
struct socket_handler {
    /* Comes again and again, until the owner has read everything or stops reading. */
    void (*readable)(void *owner);
    /* The backlog has been sent. Not after socket_finish. */
    void (*drained)(void *owner);
    /* The socket is freed when this returns. */
    void (*closed)(void *owner);
};

/* The sockets of one port. Starts zeroed but for the first five. */
struct socket_group {
    uv_loop_t *loop;
    bool in_background;                /* They do not keep the loop alive. */
    const uint32_t *max_backlog_bytes; /* NULL if the owners bound what they write. */
    bool (*is_swamped)(void *context); /* Optional. While it is true, input stays in the kernel. */
    void *context;
    size_t count, backlog_bytes;
    uint64_t slow_readers_closed;
    struct backlog *backlogs; /* Oldest first. */
    struct quotas quotas;
    struct fair_queue unread;
    uint32_t pass;
};

struct socket {
    uv_poll_t poll; /* Smaller than a uv_tcp_t, and lets the owner choose how much to read. */
    struct socket_group *group;
    const struct socket_handler *handler;
    struct quota *quota;     /* NULL unless it is counted against its address. */
    struct backlog *backlog; /* NULL while the kernel has taken everything. */
    struct fair_turn *turn;  /* NULL unless it waits to be read. */
    uint8_t address[16];     /* The client's. An owner that a proxy has told may correct it. */
    int descriptor;
    bool reading, finishing;
};

/* Takes over a non-blocking descriptor. Returns NULL if the loop cannot watch it. */
struct socket *socket_open(struct socket_group *group, int descriptor);
/* Call before the loop runs again. */
void socket_set_owner(struct socket *socket, const struct socket_handler *handler, void *owner);
/* Counts the socket against its address. False if that already has `max_connections`. */
bool socket_take_quota(struct socket *socket, size_t max_connections);
void socket_drop_quota(struct socket *socket);
/* Moves a socket that has no backlog, and is not reading, to another group. It keeps no quota. */
void socket_move(struct socket *socket, struct socket_group *group);
/* Queues an item in the turn of the socket's address. Without a quota it has a turn of its own. */
struct fair_turn *socket_queue(const struct socket *socket, struct fair_queue *queue, void *item);

/* A socket that is not reading and has no backlog closes only when its owner says so. */
void socket_set_reading(struct socket *socket, bool reading);
/* Returns how many bytes came, which may be 0, or else one of these. */
enum { SOCKET_ENDED = -1, SOCKET_BROKEN = -2 };
ssize_t socket_read(struct socket *socket, void *bytes, size_t size);
/* Returns false if some of the bytes wait in the backlog, or the socket has closed. */
bool socket_write(struct socket *socket, const void *bytes, size_t size);

/* Closes once the backlog has been sent. */
void socket_finish(struct socket *socket);
/* Closes at once. Closing again, or writing afterwards, does nothing. */
void socket_close(struct socket *socket);
bool socket_is_closing(const struct socket *socket);

/* Call once in each pass. Reads some of those that wait. If it returns true, make another pass. */
bool sockets_resume(struct socket_group *group);
/* Closes one that has had a backlog for longer, and returns whether there was one. */
bool sockets_close_stalled(struct socket_group *group, uint64_t limit_ms);

#endif
