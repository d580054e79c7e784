#include "feed.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utlist.h>

enum { SPECTATORS_PER_PASS = 16, MAX_LOG_BYTES = 32 * 1024 };

struct feed {
    struct feeds *feeds;
    void (*left)(void *owner);
    void *owner;
    struct spectator *spectators, *next_in_round;
    size_t size;
    struct buffer log, snapshot;
    /* Positions count bytes since the feed was opened. */
    uint64_t log_start, round_start;
    bool in_round, ended, complete, ended_before_round;
    struct feed *prev, *next, *prev_round, *next_round;
};

/* Not a uv_tcp_t, whose queued writes would keep the loop alive after the engine has stopped. */
struct spectator {
    uv_poll_t poll;
    int socket;
    bool chunked, finished;
    struct feed *feed;
    struct place place;
    struct buffer unsent; /* While there is any, the spectator is blocked. */
    uint64_t position, blocked_ms;
    struct spectator *prev, *next, *prev_blocked, *next_blocked;
};

static uint64_t log_end(const struct feed *feed) {
    return feed->log_start + feed->log.size;
}

static bool is_closing(const struct spectator *spectator) {
    return uv_is_closing((const uv_handle_t *)&spectator->poll);
}

static void leave_rounds(struct feed *feed) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    DL_DELETE2(feed->feeds->in_round, feed, prev_round, next_round);
    feed->in_round = false;
}

static void free_if_done(struct feed *feed) {
    if (!feed->ended || feed->spectators) return;
    if (feed->in_round) leave_rounds(feed);
    DL_DELETE(feed->feeds->all, feed);
    buffer_free(&feed->log);
    buffer_free(&feed->snapshot);
    free(feed);
}

static void on_closed(uv_handle_t *handle) {
    struct spectator *spectator = (struct spectator *)handle;
    struct feed *feed = spectator->feed;
    if (feed->next_in_round == spectator) feed->next_in_round = spectator->next;
    DL_DELETE(feed->spectators, spectator);
    feed->size--;
    feed->feeds->spectators--;
    place_give_back(&spectator->place);
    free(spectator);
    if (feed->ended)
        free_if_done(feed);
    else
        feed->left(feed->owner);
}

static void drop_unsent(struct spectator *spectator) {
    struct feeds *feeds = spectator->feed->feeds;
    if (spectator->unsent.size) DL_DELETE2(feeds->blocked, spectator, prev_blocked, next_blocked);
    feeds->backlog_bytes -= spectator->unsent.size;
    buffer_free(&spectator->unsent);
}

static void close_spectator(struct spectator *spectator) {
    if (is_closing(spectator)) return;
    drop_unsent(spectator);
    uv_close((uv_handle_t *)&spectator->poll, on_closed);
    close(spectator->socket);
}

/* Returns how much the socket took, or -1 after closing the spectator. */
static ssize_t write_parts(struct spectator *spectator, const struct iovec *parts, int count) {
    ssize_t sent = writev(spectator->socket, parts, count);
    if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    if (sent < 0) close_spectator(spectator);
    return sent;
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void keep_unsent(struct spectator *spectator, const struct iovec *parts, int count,
                        size_t sent) {
    struct feeds *feeds = spectator->feed->feeds;
    for (int i = 0; i < count; i++)
        buffer_append(&spectator->unsent, parts[i].iov_base, parts[i].iov_len);
    buffer_consume(&spectator->unsent, sent);
    feeds->backlog_bytes += spectator->unsent.size;
    spectator->blocked_ms = uv_now(feeds->loop);
    DL_APPEND2(feeds->blocked, spectator, prev_blocked, next_blocked);
    uv_poll_start(&spectator->poll, UV_READABLE | UV_WRITABLE, on_ready);
}

static struct iovec part_of(const char *text) {
    return (struct iovec){(char *)text, strlen(text)};
}

/* One system call for the head, if there is one, the body in its chunk, and the end if it is due.
 */
static void send_body(struct spectator *spectator, const char *head, struct iovec body) {
    const struct feed *feed = spectator->feed;
    bool chunk = spectator->chunked && body.iov_len;
    char size_line[24] = "";
    if (chunk) snprintf(size_line, sizeof size_line, "%zx\r\n", body.iov_len);
    spectator->finished = feed->ended;
    struct iovec parts[] = {part_of(head), part_of(size_line), body.iov_len ? body : part_of(""),
                            part_of(chunk ? "\r\n" : ""),
                            part_of(spectator->chunked && feed->complete ? "0\r\n\r\n" : "")};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) total += parts[i].iov_len;
    ssize_t sent = total ? write_parts(spectator, parts, COUNT_OF(parts)) : 0;
    if (sent >= 0 && (size_t)sent < total)
        keep_unsent(spectator, parts, COUNT_OF(parts), (size_t)sent);
    else if (spectator->finished)
        close_spectator(spectator);
}

static void serve(struct spectator *spectator) {
    struct feed *feed = spectator->feed;
    if (spectator->unsent.size || is_closing(spectator)) return;
    size_t unread = (size_t)(log_end(feed) - spectator->position);
    struct iovec body = {0};
    if (unread > feed->log.size) {
        body = (struct iovec){feed->snapshot.data, feed->snapshot.size};
        feed->feeds->skipped++;
    } else if (unread) {
        body = (struct iovec){feed->log.data + feed->log.size - unread, unread};
    }
    spectator->position = log_end(feed);
    send_body(spectator, "", body);
}

static void send_unsent(struct spectator *spectator) {
    struct buffer *unsent = &spectator->unsent;
    ssize_t sent = write_parts(spectator, &(struct iovec){unsent->data, unsent->size}, 1);
    if (sent < 0) return;
    if ((size_t)sent < unsent->size) {
        buffer_consume(unsent, (size_t)sent);
        spectator->feed->feeds->backlog_bytes -= (size_t)sent;
    } else if (spectator->finished) {
        close_spectator(spectator);
    } else {
        drop_unsent(spectator);
        uv_poll_start(&spectator->poll, UV_READABLE, on_ready);
        serve(spectator);
    }
}

/* A spectator has nothing more to say, so a socket with something to read has ended. */
static void on_ready(uv_poll_t *poll, int status, int events) {
    struct spectator *spectator = (struct spectator *)poll;
    if (status < 0 || events & UV_READABLE)
        close_spectator(spectator);
    else if (spectator->unsent.size)
        send_unsent(spectator);
}

static void start_round(struct feed *feed) {
    if (feed->in_round) return;
    feed->in_round = true;
    feed->round_start = log_end(feed);
    feed->ended_before_round = feed->ended;
    feed->next_in_round = feed->spectators;
    DL_APPEND2(feed->feeds->in_round, feed, prev_round, next_round);
}

static void drop_log_up_to(struct feed *feed, uint64_t position) {
    if (position <= feed->log_start) return;
    buffer_consume(&feed->log, (size_t)(position - feed->log_start));
    feed->log_start = position;
}

/* Every spectator that is not blocked has read up to where the round started. */
static void end_round(struct feed *feed) {
    leave_rounds(feed);
    drop_log_up_to(feed, feed->round_start);
    if (feed->round_start < log_end(feed) || feed->ended != feed->ended_before_round)
        start_round(feed);
}

bool feeds_serve(struct feeds *feeds) {
    if (!feeds->in_round) return false;
    for (int served = 0; feeds->in_round && served < SPECTATORS_PER_PASS; served++) {
        struct feed *feed = feeds->in_round;
        struct spectator *spectator = feed->next_in_round;
        if (spectator) {
            feed->next_in_round = spectator->next;
            serve(spectator);
        }
        if (!feed->next_in_round) end_round(feed);
    }
    /* Feeds take turns, so that a crowd does not delay the few who watch another room. */
    struct feed *first = feeds->in_round;
    if (first && first->next_round) {
        DL_DELETE2(feeds->in_round, first, prev_round, next_round);
        DL_APPEND2(feeds->in_round, first, prev_round, next_round);
    }
    return true;
}

struct feed *feed_open(struct feeds *feeds, void (*left)(void *owner), void *owner) {
    struct feed *feed = allocate(sizeof *feed);
    *feed = (struct feed){.feeds = feeds, .left = left, .owner = owner};
    DL_APPEND(feeds->all, feed);
    return feed;
}

static void keep_snapshot(struct feed *feed, const char *text) {
    buffer_clear(&feed->snapshot);
    buffer_append(&feed->snapshot, text, strlen(text));
}

void feed_join(struct feed *feed, const struct taken_socket *taken, const char *type,
               const char *snapshot) {
    struct spectator *spectator = allocate(sizeof *spectator);
    *spectator = (struct spectator){.socket = taken->socket,
                                    .chunked = taken->chunked,
                                    .feed = feed,
                                    .place = taken->place,
                                    .position = log_end(feed)};
    if (uv_poll_init(feed->feeds->loop, &spectator->poll, spectator->socket) != 0) {
        close(spectator->socket);
        place_give_back(&spectator->place);
        free(spectator);
        return;
    }
    DL_APPEND(feed->spectators, spectator);
    feed->size++;
    feed->feeds->spectators++;
    uv_unref((uv_handle_t *)&spectator->poll);
    uv_poll_start(&spectator->poll, UV_READABLE, on_ready);
    if (!feed->snapshot.size && *snapshot) keep_snapshot(feed, snapshot);
    /* X-Accel-Buffering has nginx pass each board on at once. */
    char head[RESPONSE_HEAD_SIZE];
    response_head(head, MHD_HTTP_OK, type,
                  taken->chunked ? "X-Accel-Buffering: no\r\nTransfer-Encoding: chunked\r\n"
                                 : "X-Accel-Buffering: no\r\n");
    send_body(spectator, head, part_of(snapshot));
}

size_t feed_size(const struct feed *feed) {
    return feed->size;
}

void feed_publish(struct feed *feed, const char *text, bool is_snapshot) {
    if (feed->log.size > MAX_LOG_BYTES) drop_log_up_to(feed, log_end(feed));
    buffer_append(&feed->log, text, strlen(text));
    if (is_snapshot) keep_snapshot(feed, text);
    start_round(feed);
}

void feed_end(struct feed *feed, bool complete) {
    feed->ended = true;
    feed->complete = complete;
    start_round(feed);
    free_if_done(feed);
}

void feeds_close_stalled(struct feeds *feeds, uint64_t limit_ms) {
    while (feeds->blocked && uv_now(feeds->loop) - feeds->blocked->blocked_ms > limit_ms) {
        feeds->stalled_closed++;
        close_spectator(feeds->blocked);
    }
}

void feeds_close(struct feeds *feeds) {
    while (feeds_serve(feeds)) continue;
    for (struct feed *feed = feeds->all; feed; feed = feed->next)
        for (struct spectator *spectator = feed->spectators; spectator; spectator = spectator->next)
            close_spectator(spectator);
}
