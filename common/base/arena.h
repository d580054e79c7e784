/* Memory that is taken piece by piece and given back all at once, and protobuf messages in it. */
#ifndef MEADOW_ARENA_H
#define MEADOW_ARENA_H

#include "buffer.h"

#include <protobuf-c/protobuf-c.h>

/* Starts zeroed. */
struct arena {
    struct arena_block *blocks;
    size_t used; /* Since the last reset. */
};

/* Zeroed, and aligned for any type. */
void *arena_take(struct arena *arena, size_t size) __attribute__((returns_nonnull));
char *arena_text(struct arena *arena, const char *text);
struct bytes arena_copy(struct arena *arena, struct bytes bytes);
/* Gives everything back, and keeps one block so that steady use allocates nothing. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
/* Gives back what has been taken since `used` had that value. */
void arena_rewind(struct arena *arena, size_t used);

/* A message with no field set. */
void *arena_message(struct arena *arena, const ProtobufCMessageDescriptor *type);
/* The array for a repeated field, holding `count` messages with no field set. */
void *arena_messages(struct arena *arena, const ProtobufCMessageDescriptor *type, size_t count);
struct bytes arena_encode(struct arena *arena, const ProtobufCMessage *message);
/* Returns NULL if the bytes are not a `type`, or would take more than 2 MiB to decode. */
void *arena_decode(struct arena *arena, const ProtobufCMessageDescriptor *type, const uint8_t *data,
                   size_t size);

#endif
