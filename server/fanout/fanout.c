#include "fanout.h"

#include <string.h>
#include <utlist.h>

enum { SPECTATORS_PER_PASS = 32, MAX_LOG_BYTES = 32 * 1024 };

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

static uint64_t log_end(const struct stream *stream) {
    return stream->log_start + stream->log.size;
}

/* A spectator whose connection is backed up is skipped, so it never costs more than one envelope.
 */
static struct bytes take_unread(struct fanout *fanout, struct reader *reader) {
    const struct stream *stream = reader->stream;
    size_t size = (size_t)(log_end(stream) - reader->position);
    reader->position = log_end(stream);
    if (size && reader->outlet->blocked && !reader->skipped) {
        reader->skipped = true;
        fanout->skipped++;
    }
    if (!size || reader->skipped) return (struct bytes){0};
    return (struct bytes){stream->log.data + stream->log.size - size, size};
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

static void start_round(struct fanout *fanout, struct stream *stream) {
    stream->in_round = true;
    stream->round_start = log_end(stream);
    stream->next_in_round = stream->spectators;
    DL_APPEND(fanout->rounds, stream);
}

/* Every spectator has read up to where the round started. */
static void end_round(struct fanout *fanout, struct stream *stream) {
    DL_DELETE(fanout->rounds, stream);
    stream->in_round = false;
    if (!stream->spectators) stream->round_start = log_end(stream);
    buffer_consume(&stream->log, (size_t)(stream->round_start - stream->log_start));
    stream->log_start = stream->round_start;
    if (stream->log.size) start_round(fanout, stream);
    if (!stream->spectators) buffer_free(&stream->log);
}

static void serve_next(struct fanout *fanout, struct stream *stream) {
    struct reader *reader = stream->next_in_round;
    if (reader) {
        stream->next_in_round = reader->next;
        struct bytes unread = take_unread(fanout, reader);
        send_now(reader->outlet, unread.data, unread.size);
    }
    if (!stream->next_in_round) end_round(fanout, stream);
}

void fanout_publish(struct fanout *fanout, struct stream *stream, struct bytes event,
                    bool to_players) {
    if (to_players)
        for (struct reader *reader = stream->players; reader; reader = reader->next)
            owe(fanout, reader->outlet, event);
    if (!stream->spectators) return;
    if (stream->log.size > MAX_LOG_BYTES) {
        fanout_send_owed(fanout);
        while (stream->in_round) serve_next(fanout, stream);
    }
    buffer_append(&stream->log, event.data, event.size);
    if (!stream->in_round) start_round(fanout, stream);
}

void fanout_subscribe(struct fanout *fanout, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->spectator) {
        if (!reader->subscribed) DL_APPEND(stream->players, reader);
    } else if (reader->subscribed) {
        catch_up(fanout, reader);
    } else {
        DL_APPEND(stream->spectators, reader);
        LL_PREPEND2(reader->outlet->spectating, reader, next_spectating);
        reader->position = log_end(stream);
    }
    reader->subscribed = true;
    reader->skipped = false;
}

void fanout_unsubscribe(struct fanout *fanout, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->subscribed) return;
    if (!reader->spectator) {
        DL_DELETE(stream->players, reader);
        return;
    }
    catch_up(fanout, reader);
    if (stream->next_in_round == reader) stream->next_in_round = reader->next;
    DL_DELETE(stream->spectators, reader);
    LL_DELETE2(reader->outlet->spectating, reader, next_spectating);
    if (stream->spectators) return;
    if (stream->in_round) end_round(fanout, stream);
    buffer_free(&stream->log);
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
    for (int served = 0; fanout->rounds && served < SPECTATORS_PER_PASS; served++)
        serve_next(fanout, fanout->rounds);
    /* Rooms take turns, so that a crowd does not delay the few who watch another room. */
    struct stream *stream = fanout->rounds;
    if (stream && stream->next) {
        DL_DELETE(fanout->rounds, stream);
        DL_APPEND(fanout->rounds, stream);
    }
    return stream != NULL;
}

void fanout_free(struct fanout *fanout) {
    buffer_free(&fanout->pieces);
    buffer_free(&fanout->envelope);
}
