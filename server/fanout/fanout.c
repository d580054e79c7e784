#include "fanout.h"

#include <string.h>
#include <utlist.h>

enum { SPECTATORS_PER_PASS = 32 };

/* Heads each run of bytes in `fanout.pieces`. */
struct piece {
    uint32_t next, size;
};

static struct piece *piece_at(const struct fanout *fanout, uint32_t handle) {
    return (struct piece *)(void *)(fanout->pieces.data + handle - 1);
}

static void owe(struct fanout *fanout, struct outlet *outlet, struct bytes bytes) {
    if (!outlet->connection || (outlet->hanging_up && bytes.size)) return;
    if (outlet->unbuffered && bytes.size) {
        outlet->transport->send(outlet->connection, bytes.data, bytes.size);
        return;
    }
    uint32_t handle = (uint32_t)fanout->pieces.size + 1;
    size_t padded = (bytes.size + sizeof(struct piece) - 1) & ~(sizeof(struct piece) - 1);
    struct piece *piece = buffer_extend(&fanout->pieces, sizeof *piece + padded);
    *piece = (struct piece){.size = (uint32_t)bytes.size};
    if (bytes.size) memcpy(piece + 1, bytes.data, bytes.size);
    if (outlet->first_piece) {
        piece_at(fanout, outlet->last_piece)->next = handle;
    } else {
        outlet->first_piece = handle;
        outlet->next_owed = NULL;
        *(fanout->last_owed ? &fanout->last_owed->next_owed : &fanout->first_owed) = outlet;
        fanout->last_owed = outlet;
    }
    outlet->last_piece = handle;
}

static void send_now(struct outlet *outlet, const uint8_t *envelope, size_t size) {
    if (size && outlet->connection && !outlet->transport->send(outlet->connection, envelope, size))
        outlet->blocked = true;
}

/* A spectator whose connection is backed up is skipped, so it never costs more than one envelope.
 */
static struct bytes take_unread(struct fanout *fanout, struct reader *reader) {
    struct bytes unread;
    feed_take(&reader->stream->spectators, &reader->in_feed, &unread);
    if (unread.size && reader->outlet->blocked && !reader->skipped) {
        reader->skipped = true;
        fanout->skipped++;
    }
    return reader->skipped ? (struct bytes){0} : unread;
}

static void catch_up(struct fanout *fanout, struct reader *reader) {
    struct bytes unread = take_unread(fanout, reader);
    if (unread.size) owe(fanout, reader->outlet, unread);
}

void fanout_tell(struct fanout *fanout, struct outlet *outlet, struct bytes event) {
    for (struct reader *reader = outlet->spectating; reader; reader = reader->next_spectating)
        catch_up(fanout, reader);
    owe(fanout, outlet, event);
}

static void serve(void *fanout, struct feed_reader *in_feed) {
    struct reader *reader = (struct reader *)in_feed;
    struct bytes unread = take_unread(fanout, reader);
    send_now(reader->outlet, unread.data, unread.size);
}

void fanout_publish(struct fanout *fanout, struct stream *stream, struct bytes event,
                    bool to_players) {
    if (to_players)
        for (struct feed_reader *player = stream->players; player; player = player->next)
            owe(fanout, ((struct reader *)player)->outlet, event);
    /* Only one whose connection drains is given a new State, so no other may miss an event. */
    if (feed_is_full(&stream->spectators)) {
        fanout_send_owed(fanout);
        feed_serve_all(&fanout->rounds, &stream->spectators, serve, fanout);
    }
    feed_append(&fanout->rounds, &stream->spectators, event);
}

void fanout_subscribe(struct fanout *fanout, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->spectator) {
        if (!reader->subscribed) DL_APPEND(stream->players, &reader->in_feed);
    } else if (reader->subscribed) {
        catch_up(fanout, reader);
    } else {
        feed_join(&stream->spectators, &reader->in_feed);
        LL_PREPEND2(reader->outlet->spectating, reader, next_spectating);
    }
    reader->subscribed = true;
    reader->skipped = false;
}

void fanout_unsubscribe(struct fanout *fanout, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->subscribed) return;
    if (!reader->spectator) {
        DL_DELETE(stream->players, &reader->in_feed);
        return;
    }
    catch_up(fanout, reader);
    feed_leave(&fanout->rounds, &stream->spectators, &reader->in_feed);
    LL_DELETE2(reader->outlet->spectating, reader, next_spectating);
}

void fanout_hang_up(struct fanout *fanout, struct outlet *outlet) {
    outlet->hanging_up = true;
    owe(fanout, outlet, (struct bytes){0});
}

static void send_pieces(struct fanout *fanout, struct outlet *outlet) {
    struct buffer *envelope = &fanout->envelope;
    envelope->size = 0;
    for (uint32_t handle = outlet->first_piece; handle;) {
        const struct piece *piece = piece_at(fanout, handle);
        if (envelope->size + piece->size > FANOUT_MAX_WRITE_BYTES) {
            send_now(outlet, envelope->data, envelope->size);
            envelope->size = 0;
        }
        buffer_append(envelope, piece + 1, piece->size);
        handle = piece->next;
    }
    send_now(outlet, envelope->data, envelope->size);
    outlet->first_piece = 0;
    if (outlet->hanging_up && outlet->connection) {
        outlet->transport->close(outlet->connection);
        outlet->connection = NULL;
    }
}

void fanout_send_owed(struct fanout *fanout) {
    for (struct outlet *outlet = fanout->first_owed; outlet; outlet = outlet->next_owed)
        send_pieces(fanout, outlet);
    fanout->first_owed = fanout->last_owed = NULL;
    buffer_clear(&fanout->pieces);
}

bool fanout_serve_spectators(struct fanout *fanout) {
    return rounds_serve(&fanout->rounds, SPECTATORS_PER_PASS, serve, fanout);
}

void fanout_free(struct fanout *fanout) {
    buffer_free(&fanout->pieces);
    buffer_free(&fanout->envelope);
}
