/* Works on any protobuf message, by its descriptor. Field kinds that meadow.proto does not send
 * from the server (bytes and fractions) read as nothing. */
#ifndef MEADOW_MIRROR_MESSAGE_H
#define MEADOW_MIRROR_MESSAGE_H

#include "arena.h"

#include <jansson.h>

/* Leaves out unknown fields. Release with protobuf_c_message_free_unpacked. */
void *message_copy(const ProtobufCMessage *message) __attribute__((returns_nonnull));

/* The number of values that a field holds: 0 or 1 unless it is repeated. `field` may be NULL. */
size_t message_count(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
/* These give "", 0 or NULL for a field of another kind, or an index out of range. */
const char *message_text(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         size_t index);
int64_t message_number(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       size_t index);
ProtobufCMessage *message_part(const ProtobufCMessage *message,
                               const ProtobufCFieldDescriptor *field, size_t index);

/* Passes every string through text_clean. For a message that was decoded into `arena`. */
void message_clean(struct arena *arena, ProtobufCMessage *message);
/* An object with every field under its own name. An absent part is null. */
json_t *message_json(const ProtobufCMessage *message);

#endif
