#include "outbox.h"

#include <assert.h>

enum { LENGTH_DELIMITED = 2, ENVELOPE_EVENTS_FIELD = 1 };

static size_t entry_bytes(size_t size) {
    const size_t alignment = alignof(struct outbox_entry);
    return sizeof(struct outbox_entry) + (size + alignment - 1) / alignment * alignment;
}

struct outbox_entry *outbox_add(struct core *core, enum outbox_action action, struct room *room,
                                void *target, size_t size) {
    struct outbox_entry *entry =
        buffer_extend(&core->commits->gathering->outbox, entry_bytes(size));
    *entry = (struct outbox_entry){action, (uint32_t)size, room, target};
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
void outbox_add_event(struct core *core, enum outbox_action action, struct room *room, void *target,
                      Meadow__Event__KindCase kind, const void *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    size_t envelope_size = field_bytes(field_bytes(size));
    assert(envelope_size <= CORE_MAX_ENVELOPE_BYTES);
    uint8_t *at = outbox_add(core, action, room, target, envelope_size)->bytes;
    at = put_field_header(at, ENVELOPE_EVENTS_FIELD, field_bytes(size));
    protobuf_c_message_pack(message, put_field_header(at, kind, size));
}

struct outbox_entry *outbox_next(const struct buffer *outbox, size_t *at) {
    if (*at == outbox->size) return NULL;
    struct outbox_entry *entry = (void *)(outbox->data + *at);
    *at += entry_bytes(entry->size);
    return entry;
}
