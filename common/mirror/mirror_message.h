/* Works on any protobuf message, by its descriptor. Fractions read as nothing, and so do bytes,
 * except in JSON. */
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
double message_decimal(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       size_t index);
ProtobufCMessage *message_part(const ProtobufCMessage *message,
                               const ProtobufCFieldDescriptor *field, size_t index);

/* Passes every string through text_clean, which leaves a game's rules their lines. For a message
 * that was decoded into `arena`. */
void message_clean(struct arena *arena, ProtobufCMessage *message);
/* A copy, as from message_copy, that has been cleaned. */
void *message_clean_copy(const ProtobufCMessage *message) __attribute__((returns_nonnull));

enum { MESSAGE_HEX_SIZE = 129 };

/* A hash or a seed in hex, cut to fit. Returns `text`. */
char *message_hex(ProtobufCBinaryData bytes, char text[MESSAGE_HEX_SIZE]);
/* An object with every field under its own name. An absent part is null, and bytes are as above. */
json_t *message_json(const ProtobufCMessage *message);

#endif
