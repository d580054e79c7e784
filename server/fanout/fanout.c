#include "audience.h"

#include <string.h>
#include <utlist.h>

enum { SPECTATORS_PER_PASS = 32, MAX_LOG_BYTES = 32 * 1024 };

/* Heads each run of bytes in `audience.pieces`. */
struct piece {
    uint32_t next, size;
};

static struct piece *piece_at(const struct audience *audience, uint32_t handle) {
    return (struct piece *)(void *)(audience->pieces.data + handle - 1);
}

static void owe(struct audience *audience, struct outlet *outlet, struct bytes bytes) {
    if (!outlet->link) return;
    if (outlet->visitor && bytes.size) {
        outlet->kind->send(outlet->link, bytes.data, bytes.size);
        return;
    }
    uint32_t handle = (uint32_t)audience->pieces.size + 1;
    size_t padded = (bytes.size + sizeof(struct piece) - 1) & ~(sizeof(struct piece) - 1);
    struct piece *piece = buffer_extend(&audience->pieces, sizeof *piece + padded);
    *piece = (struct piece){.size = (uint32_t)bytes.size};
    if (bytes.size) memcpy(piece + 1, bytes.data, bytes.size);
    if (outlet->first_piece) {
        piece_at(audience, outlet->last_piece)->next = handle;
    } else {
        outlet->first_piece = handle;
        outlet->next_owed = NULL;
        *(audience->last_owed ? &audience->last_owed->next_owed : &audience->first_owed) = outlet;
        audience->last_owed = outlet;
    }
    outlet->last_piece = handle;
}

static void send_now(struct outlet *outlet, const uint8_t *envelope, size_t size) {
    if (size && outlet->link && !outlet->kind->send(outlet->link, envelope, size))
        outlet->blocked = true;
}

static uint64_t log_end(const struct stream *stream) {
    return stream->log_start + stream->log.size;
}

/* A spectator whose link is backed up is skipped, so it never costs more than one envelope. */
static struct bytes take_unread(struct audience *audience, struct reader *reader) {
    const struct stream *stream = reader->stream;
    size_t size = (size_t)(log_end(stream) - reader->position);
    reader->position = log_end(stream);
    if (size && reader->outlet->blocked && !reader->skipped) {
        reader->skipped = true;
        audience->skipped++;
    }
    if (!size || reader->skipped) return (struct bytes){0};
    return (struct bytes){stream->log.data + stream->log.size - size, size};
}

static void catch_up(struct audience *audience, struct reader *reader) {
    struct bytes unread = take_unread(audience, reader);
    if (unread.size) owe(audience, reader->outlet, unread);
}

void audience_tell(struct audience *audience, struct outlet *outlet, struct bytes event) {
    for (struct reader *reader = outlet->spectating; reader; reader = reader->next_spectating)
        catch_up(audience, reader);
    owe(audience, outlet, event);
}

static void start_round(struct audience *audience, struct stream *stream) {
    stream->in_round = true;
    stream->round_start = log_end(stream);
    stream->next_in_round = stream->spectators;
    DL_APPEND(audience->rounds, stream);
}

/* Every spectator has read up to where the round started. */
static void end_round(struct audience *audience, struct stream *stream) {
    DL_DELETE(audience->rounds, stream);
    stream->in_round = false;
    if (!stream->spectators) stream->round_start = log_end(stream);
    buffer_consume(&stream->log, (size_t)(stream->round_start - stream->log_start));
    stream->log_start = stream->round_start;
    if (stream->log.size) start_round(audience, stream);
    if (!stream->spectators) buffer_free(&stream->log);
}

static void serve_next(struct audience *audience, struct stream *stream) {
    struct reader *reader = stream->next_in_round;
    if (reader) {
        stream->next_in_round = reader->next;
        struct bytes unread = take_unread(audience, reader);
        send_now(reader->outlet, unread.data, unread.size);
    }
    if (!stream->next_in_round) end_round(audience, stream);
}

void audience_publish(struct audience *audience, struct stream *stream, struct bytes event,
                      bool to_players) {
    if (to_players)
        for (struct reader *reader = stream->players; reader; reader = reader->next)
            owe(audience, reader->outlet, event);
    if (!stream->spectators) return;
    if (stream->log.size > MAX_LOG_BYTES) {
        audience_send_owed(audience);
        while (stream->in_round) serve_next(audience, stream);
    }
    buffer_append(&stream->log, event.data, event.size);
    if (!stream->in_round) start_round(audience, stream);
}

void audience_subscribe(struct audience *audience, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->spectator) {
        if (!reader->subscribed) DL_APPEND(stream->players, reader);
    } else if (reader->subscribed) {
        catch_up(audience, reader);
    } else {
        DL_APPEND(stream->spectators, reader);
        LL_PREPEND2(reader->outlet->spectating, reader, next_spectating);
        reader->position = log_end(stream);
    }
    reader->subscribed = true;
    reader->skipped = false;
}

void audience_unsubscribe(struct audience *audience, struct reader *reader) {
    struct stream *stream = reader->stream;
    if (!reader->subscribed) return;
    if (!reader->spectator) {
        DL_DELETE(stream->players, reader);
        return;
    }
    catch_up(audience, reader);
    if (stream->next_in_round == reader) stream->next_in_round = reader->next;
    DL_DELETE(stream->spectators, reader);
    LL_DELETE2(reader->outlet->spectating, reader, next_spectating);
    if (stream->spectators) return;
    if (stream->in_round) end_round(audience, stream);
    buffer_free(&stream->log);
}

void audience_hang_up(struct audience *audience, struct outlet *outlet) {
    outlet->hanging_up = true;
    owe(audience, outlet, (struct bytes){0});
}

static void send_pieces(struct audience *audience, struct outlet *outlet) {
    struct buffer *envelope = &audience->envelope;
    envelope->size = 0;
    for (uint32_t handle = outlet->first_piece; handle;) {
        const struct piece *piece = piece_at(audience, handle);
        if (envelope->size + piece->size > CORE_MAX_ENVELOPE_BYTES) {
            send_now(outlet, envelope->data, envelope->size);
            envelope->size = 0;
        }
        buffer_append(envelope, piece + 1, piece->size);
        handle = piece->next;
    }
    send_now(outlet, envelope->data, envelope->size);
    outlet->first_piece = 0;
    if (outlet->hanging_up && outlet->link) {
        outlet->kind->close(outlet->link);
        outlet->link = NULL;
    }
}

void audience_send_owed(struct audience *audience) {
    for (struct outlet *outlet = audience->first_owed; outlet; outlet = outlet->next_owed)
        send_pieces(audience, outlet);
    audience->first_owed = audience->last_owed = NULL;
    buffer_clear(&audience->pieces);
}

bool audience_serve_spectators(struct audience *audience) {
    for (int served = 0; audience->rounds && served < SPECTATORS_PER_PASS; served++)
        serve_next(audience, audience->rounds);
    /* Rooms take turns, so that a crowd does not delay the few who watch another room. */
    struct stream *stream = audience->rounds;
    if (stream && stream->next) {
        DL_DELETE(audience->rounds, stream);
        DL_APPEND(audience->rounds, stream);
    }
    return stream != NULL;
}

void audience_free(struct audience *audience) {
    buffer_free(&audience->pieces);
    buffer_free(&audience->envelope);
}
