#include "arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 * 1024, MAX_DECODED_BYTES = 2 * 1024 * 1024 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) uint8_t bytes[];
};

static void *take_uninitialised(struct arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = arena->blocks;
    if (!block || size > block->capacity - block->used) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = reallocate(NULL, sizeof *block + capacity);
        *block = (struct arena_block){.older = arena->blocks, .capacity = capacity};
        arena->blocks = block;
    }
    block->used += size;
    arena->used += size;
    return block->bytes + block->used - size;
}

void *arena_take(struct arena *arena, size_t size) {
    return memset(take_uninitialised(arena, size), 0, size);
}

struct bytes arena_copy(struct arena *arena, struct bytes bytes) {
    if (bytes.size) bytes.data = memcpy(arena_take(arena, bytes.size), bytes.data, bytes.size);
    return bytes;
}

char *arena_text(struct arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(take_uninitialised(arena, size), text, size);
}

void arena_reset(struct arena *arena) {
    while (arena->blocks && arena->blocks->older) {
        struct arena_block *newest = arena->blocks;
        arena->blocks = newest->older;
        free(newest);
    }
    if (arena->blocks) arena->blocks->used = 0;
    arena->used = 0;
}

void arena_rewind(struct arena *arena, size_t used) {
    while (arena->used > used) {
        struct arena_block *newest = arena->blocks;
        if (newest->used > arena->used - used) {
            newest->used -= arena->used - used;
            arena->used = used;
        } else {
            arena->used -= newest->used;
            arena->blocks = newest->older;
            free(newest);
        }
    }
}

void arena_free(struct arena *arena) {
    arena_reset(arena);
    free(arena->blocks);
    arena->blocks = NULL;
}

void *arena_message(struct arena *arena, const ProtobufCMessageDescriptor *type) {
    void *message = take_uninitialised(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

void *arena_messages(struct arena *arena, const ProtobufCMessageDescriptor *type, size_t count) {
    void **messages = take_uninitialised(arena, count * sizeof *messages);
    for (size_t i = 0; i < count; i++) messages[i] = arena_message(arena, type);
    return messages;
}

struct bytes arena_encode(struct arena *arena, const ProtobufCMessage *message) {
    uint8_t *data = take_uninitialised(arena, protobuf_c_message_get_packed_size(message));
    return (struct bytes){data, protobuf_c_message_pack(message, data)};
}

struct decoding {
    struct arena *arena;
    size_t limit;
};

static void *take_for_decoder(void *context, size_t size) {
    struct decoding *decoding = context;
    if (decoding->arena->used + size > decoding->limit) return NULL;
    return take_uninitialised(decoding->arena, size);
}

static void keep_until_reset(void *context, void *memory) {
    (void)context, (void)memory;
}

void *arena_decode(struct arena *arena, const ProtobufCMessageDescriptor *type, const uint8_t *data,
                   size_t size) {
    struct decoding decoding = {arena, arena->used + MAX_DECODED_BYTES};
    ProtobufCAllocator allocator = {take_for_decoder, keep_until_reset, &decoding};
    return protobuf_c_message_unpack(type, &allocator, size, data);
}
