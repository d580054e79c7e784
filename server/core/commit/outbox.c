#include "outbox.h"

#include "context.h"

#include <assert.h>
#include <stdlib.h>

enum action {
    TELL,
    PUBLISH,
    PUBLISH_TO_SPECTATORS,
    SUBSCRIBE,
    FORWARD,
    HANG_UP,
    FREE_MEMBER,
    FREE_SESSION,
    FREE_ROOM
};

/* Followed by `size` bytes of Envelope, padded to the alignment of the next entry. */
struct entry {
    enum action action;
    uint32_t size;
    struct room *room;
    void *target;
};

enum { LENGTH_DELIMITED = 2, ENVELOPE_EVENTS_FIELD = 1 };

static size_t entry_bytes(size_t size) {
    return sizeof(struct entry) +
           (size + alignof(struct entry) - 1) / alignof(struct entry) * alignof(struct entry);
}

static struct entry *add(struct buffer *outbox, enum action action, struct room *room, void *target,
                         size_t size) {
    struct entry *entry = buffer_extend(outbox, entry_bytes(size));
    *entry = (struct entry){action, (uint32_t)size, room, target};
    return entry;
}

static size_t field_bytes(size_t size) {
    return size + (size < 0x80 ? 2 : size < 0x4000 ? 3 : 4);
}

static uint8_t *put_field_header(uint8_t *at, unsigned field, size_t size) {
    assert(field < 16);
    *at++ = (uint8_t)(field << 3 | LENGTH_DELIMITED);
    for (; size >= 0x80; size >>= 7) *at++ = (uint8_t)(size | 0x80);
    *at++ = (uint8_t)size;
    return at;
}

/* The Envelope and Event around the message are two field headers. Writing them here saves
 * protobuf-c from walking the message again for each. */
static void add_event(struct buffer *outbox, enum action action, struct room *room, void *target,
                      Meadow__Event__KindCase kind, const void *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    size_t envelope_size = field_bytes(field_bytes(size));
    assert(envelope_size <= CORE_MAX_ENVELOPE_BYTES);
    uint8_t *at = (uint8_t *)(add(outbox, action, room, target, envelope_size) + 1);
    at = put_field_header(at, ENVELOPE_EVENTS_FIELD, field_bytes(size));
    protobuf_c_message_pack(message, put_field_header(at, kind, size));
}

void outbox_tell(struct core *core, struct session *session, struct room *room,
                 Meadow__Event__KindCase kind, const void *message) {
    if (!session->closed) add_event(&core->gathering->outbox, TELL, room, session, kind, message);
}

void outbox_publish(struct core *core, struct room *room, Meadow__Event__KindCase kind,
                    const void *message) {
    add_event(&core->gathering->outbox, PUBLISH, room, NULL, kind, message);
}

void outbox_publish_to_spectators(struct core *core, struct room *room,
                                  Meadow__Event__KindCase kind, const void *message) {
    add_event(&core->gathering->outbox, PUBLISH_TO_SPECTATORS, room, NULL, kind, message);
}

void outbox_depend(struct core *core, struct session *session, struct room *room) {
    if (!session->closed) add(&core->gathering->outbox, TELL, room, session, 0);
}

void outbox_subscribe(struct core *core, struct member *member) {
    add(&core->gathering->outbox, SUBSCRIBE, member->room, member, 0);
}

void outbox_forward(struct core *core, struct session *session, uint32_t node,
                    struct bytes request) {
    session->forward_to = node;
    memcpy(add(&core->gathering->outbox, FORWARD, NULL, session, request.size) + 1, request.data,
           request.size);
}

void outbox_hang_up(struct core *core, struct session *session) {
    add(&core->gathering->outbox, HANG_UP, NULL, session, 0);
}

void outbox_free_member(struct core *core, struct member *member) {
    add(&core->gathering->outbox, FREE_MEMBER, NULL, member, 0);
}

void outbox_free_session(struct core *core, struct session *session) {
    add(&core->gathering->outbox, FREE_SESSION, NULL, session, 0);
}

void outbox_free_room(struct core *core, struct room *room) {
    add(&core->gathering->outbox, FREE_ROOM, room, NULL, 0);
}

static struct bytes event_of(struct entry *entry) {
    return (struct bytes){(uint8_t *)(entry + 1), entry->size};
}

void outbox_tell_now(struct core *core, struct session *only, const Meadow__Notice *notice) {
    struct buffer encoded = {0};
    add_event(&encoded, TELL, NULL, NULL, MEADOW__EVENT__KIND_NOTICE, notice);
    for (struct session *session = only ? only : core->sessions; session;
         session = only ? NULL : session->next)
        /* A remote session that is in no room hears the news from its own node. */
        if ((session->identified || session->greeted) &&
            (session->kind != SESSION_REMOTE || session->members))
            fanout_tell(&core->fanout, &session->outlet, event_of((void *)encoded.data));
    fanout_send_owed(&core->fanout);
    buffer_free(&encoded);
}

static void cut_off(struct outlet *outlet) {
    if (outlet->connection) outlet->transport->close(outlet->connection);
    outlet->connection = NULL;
}

/* Where a visitor watches, its own node does the work of the audience. */
static void subscribe(struct core *core, struct member *member) {
    const struct neighbours *neighbours = core->neighbours;
    struct reader *reader = &member->reader;
    bool relayed = member->session->kind == SESSION_REMOTE && reader->spectator;
    if (member->session->kind == SESSION_REMOTE)
        neighbours->follow(neighbours->context, member->session, member->room->id,
                           member->room->name, reader->spectator);
    if (!relayed) fanout_subscribe(&core->fanout, reader);
    member->room->relayed += relayed && !member->shown;
    member->shown = true;
}

static void unsubscribe(struct core *core, struct member *member) {
    const struct neighbours *neighbours = core->neighbours;
    fanout_unsubscribe(&core->fanout, &member->reader);
    if (member->session->kind != SESSION_REMOTE || !member->shown) return;
    member->room->relayed -= member->reader.spectator;
    neighbours->unfollow(neighbours->context, member->session, member->room->id,
                         member->reader.spectator);
}

static void publish(struct core *core, struct room *room, struct bytes event, bool to_players) {
    fanout_publish(&core->fanout, &room->stream, event, to_players);
    if (room->relayed) core->neighbours->broadcast(core->neighbours->context, room->id, event);
}

static void perform(struct core *core, struct entry *entry) {
    struct fanout *fanout = &core->fanout;
    struct session *session = entry->target;
    struct member *member = entry->target;
    bool voided = entry->room && entry->room->refused;
    switch (entry->action) {
    case TELL:
        if (voided) cut_off(&session->outlet);
        fanout_tell(fanout, &session->outlet, event_of(entry));
        break;
    case PUBLISH:
    case PUBLISH_TO_SPECTATORS:
        if (entry->room && !voided)
            publish(core, entry->room, event_of(entry), entry->action == PUBLISH);
        break;
    case SUBSCRIBE:
        subscribe(core, member);
        break;
    case FORWARD:
        if (!session->closed)
            core->neighbours->forward(core->neighbours->context, session, session->forward_to,
                                      event_of(entry));
        break;
    case HANG_UP:
        fanout_hang_up(fanout, &session->outlet);
        break;
    case FREE_MEMBER:
        unsubscribe(core, member);
        free(member);
        break;
    case FREE_SESSION:
        /* It stops being owed anything when its link goes, which is always in an earlier pass. */
        free(session);
        break;
    case FREE_ROOM:
        room_free(entry->room);
        break;
    }
}

void outbox_release(struct core *core, struct buffer *outbox) {
    for (size_t at = 0; at < outbox->size;) {
        struct entry *entry = (void *)(outbox->data + at);
        at += entry_bytes(entry->size);
        perform(core, entry);
    }
    buffer_clear(outbox);
    fanout_send_owed(&core->fanout);
}

void outbox_void_refused(struct buffer *outbox, const struct batch *batch) {
    for (size_t at = 0; at < outbox->size;) {
        struct entry *entry = (void *)(outbox->data + at);
        at += entry_bytes(entry->size);
        if (entry->room && batch_refuses(batch, entry->room->id)) entry->room->refused = true;
    }
}
