#include "message_nul.h"

#include "meadow.pb-c.h"

#include <string.h>

/* What follows the field's length, which is a varint. */
static struct bytes content_of(const ProtobufCMessageUnknownField *field) {
    size_t prefix = 1;
    while (field->data[prefix - 1] & 0x80) prefix++;
    return (struct bytes){field->data + prefix, field->len - prefix};
}

bool message_has_nul(struct arena *arena, const ProtobufCMessageDescriptor *type,
                     struct bytes encoded) {
    /* To an Empty every field is unknown, and so is kept whole. */
    const ProtobufCMessage *raw =
        arena_decode(arena, &meadow__empty__descriptor, encoded.data, encoded.size);
    for (unsigned i = 0; raw && i < raw->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &raw->unknown_fields[i];
        const ProtobufCFieldDescriptor *known =
            protobuf_c_message_descriptor_get_field(type, field->tag);
        if (!known || field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) continue;
        struct bytes content = content_of(field);
        if (known->type == PROTOBUF_C_TYPE_STRING && memchr(content.data, 0, content.size))
            return true;
        if (known->type == PROTOBUF_C_TYPE_MESSAGE &&
            message_has_nul(arena, known->descriptor, content))
            return true;
    }
    return false;
}
