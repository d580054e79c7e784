#include "feed.h"

#include <utlist.h>

enum { MAX_LOG_BYTES = 32 * 1024 };

static uint64_t log_end(const struct feed *feed) {
    return feed->log_start + feed->log.size;
}

static void drop_log_up_to(struct feed *feed, uint64_t position) {
    if (position <= feed->log_start) return;
    buffer_consume(&feed->log, (size_t)(position - feed->log_start));
    feed->log_start = position;
}

void feed_call_round(struct rounds *rounds, struct feed *feed) {
    feed->needs_another = feed->in_round;
    if (feed->in_round || !feed->readers) return;
    feed->in_round = true;
    feed->round_start = log_end(feed);
    feed->next_in_round = feed->readers;
    DL_APPEND(rounds->feeds, feed);
}

/* Every reader has had the chance to read up to where the round started. */
static void end_round(struct rounds *rounds, struct feed *feed) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    DL_DELETE(rounds->feeds, feed);
    feed->in_round = false;
    drop_log_up_to(feed, feed->round_start);
    if (feed->needs_another) feed_call_round(rounds, feed);
}

void feed_join(struct feed *feed, struct feed_reader *reader) {
    reader->position = log_end(feed);
    DL_APPEND(feed->readers, reader);
}

void feed_leave(struct rounds *rounds, struct feed *feed, struct feed_reader *reader) {
    if (feed->next_in_round == reader) feed->next_in_round = reader->next;
    DL_DELETE(feed->readers, reader);
    if (feed->readers) return;
    if (feed->in_round) end_round(rounds, feed);
    feed->log_start = log_end(feed);
    buffer_free(&feed->log);
}

bool feed_is_full(const struct feed *feed) {
    return feed->log.size > MAX_LOG_BYTES;
}

void feed_append(struct rounds *rounds, struct feed *feed, struct bytes bytes) {
    if (!feed->readers) return;
    if (feed_is_full(feed)) drop_log_up_to(feed, log_end(feed));
    buffer_append(&feed->log, bytes.data, bytes.size);
    feed_call_round(rounds, feed);
}

bool feed_take(const struct feed *feed, struct feed_reader *reader, struct bytes *unread) {
    size_t size = (size_t)(log_end(feed) - reader->position);
    reader->position = log_end(feed);
    *unread = (struct bytes){0};
    if (size > feed->log.size) return false;
    if (size) *unread = (struct bytes){feed->log.data + feed->log.size - size, size};
    return true;
}

static void serve_next(struct rounds *rounds, struct feed *feed, feed_server *serve,
                       void *context) {
    struct feed_reader *reader = feed->next_in_round;
    if (reader) {
        feed->next_in_round = reader->next;
        serve(context, reader);
    }
    if (!feed->next_in_round) end_round(rounds, feed);
}

void feed_serve_all(struct rounds *rounds, struct feed *feed, feed_server *serve, void *context) {
    while (feed->in_round) serve_next(rounds, feed, serve, context);
}

bool rounds_serve(struct rounds *rounds, int turns, feed_server *serve, void *context) {
    while (rounds->feeds && turns--) serve_next(rounds, rounds->feeds, serve, context);
    /* Feeds take turns, so that a crowd does not delay the few who watch another room. */
    struct feed *first = rounds->feeds;
    if (first && first->next) {
        DL_DELETE(rounds->feeds, first);
        DL_APPEND(rounds->feeds, first);
    }
    return first != NULL;
}
