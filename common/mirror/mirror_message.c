#include "mirror_message.h"

#include "meadow.pb-c.h"
#include "text.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static void *member(const ProtobufCMessage *message, size_t offset) {
    return (char *)message + offset;
}

static bool is_list(const ProtobufCFieldDescriptor *field) {
    return field->label == PROTOBUF_C_LABEL_REPEATED;
}

size_t message_count(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (!field) return 0;
    const void *quantifier = member(message, field->quantifier_offset);
    if (is_list(field)) return *(const size_t *)quantifier;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(const uint32_t *)quantifier == field->id;
    return 1;
}

/* The field's values as an array, of one if it is not repeated. */
static void *values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    void *slot = member(message, field->offset);
    return is_list(field) ? *(void **)slot : slot;
}

const char *message_text(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         size_t index) {
    if (index >= message_count(message, field) || field->type != PROTOBUF_C_TYPE_STRING) return "";
    return ((char **)values(message, field))[index];
}

int64_t message_number(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       size_t index) {
    if (index >= message_count(message, field)) return 0;
    const void *list = values(message, field);
    switch (field->type) {
    case PROTOBUF_C_TYPE_BOOL:
    case PROTOBUF_C_TYPE_ENUM:
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
        return ((const int32_t *)list)[index];
    case PROTOBUF_C_TYPE_UINT32:
        return ((const uint32_t *)list)[index];
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
        return ((const int64_t *)list)[index];
    default:
        return 0;
    }
}

double message_decimal(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       size_t index) {
    if (index >= message_count(message, field) || field->type != PROTOBUF_C_TYPE_DOUBLE)
        return (double)message_number(message, field, index);
    double value = ((const double *)values(message, field))[index];
    return isfinite(value) ? value : 0;
}

ProtobufCMessage *message_part(const ProtobufCMessage *message,
                               const ProtobufCFieldDescriptor *field, size_t index) {
    if (index >= message_count(message, field) || field->type != PROTOBUF_C_TYPE_MESSAGE)
        return NULL;
    return ((ProtobufCMessage **)values(message, field))[index];
}

static size_t value_size(const ProtobufCFieldDescriptor *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(int64_t);
    default:
        return sizeof(int32_t);
    }
}

static void *duplicate(const void *memory, size_t size) {
    return size ? memcpy(reallocate(NULL, size), memory, size) : NULL;
}

/* Replaces what a field borrows with copies. */
static void own_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    size_t count = message_count(message, field);
    void **slot = member(message, field->offset);
    if (is_list(field)) *slot = duplicate(*slot, count * value_size(field));
    for (size_t i = 0; i < count; i++) {
        void *value = (char *)values(message, field) + i * value_size(field);
        if (field->type == PROTOBUF_C_TYPE_STRING) {
            char **text = value;
            *text = duplicate(*text, strlen(*text) + 1);
        } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            ProtobufCMessage **part = value;
            if (*part) *part = message_copy(*part);
        } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
            ProtobufCBinaryData *bytes = value;
            bytes->data = duplicate(bytes->data, bytes->len);
        }
    }
}

/* Packing and unpacking would be shorter, but protobuf-c accepts some unknown fields that it then
 * cannot read back as it writes them. */
void *message_copy(const ProtobufCMessage *message) {
    size_t size = message->descriptor->sizeof_message;
    ProtobufCMessage *copy = memcpy(reallocate(NULL, size), message, size);
    copy->n_unknown_fields = 0;
    copy->unknown_fields = NULL;
    for (unsigned i = 0; i < copy->descriptor->n_fields; i++)
        own_field(copy, &copy->descriptor->fields[i]);
    return copy;
}

/* Cleaning never lengthens a text, so with no `arena` it is done in place. */
static void clean_text(struct arena *arena, char **text, bool has_lines) {
    const char *end = *text;
    while (*end >= ' ' && *end <= '~') end++;
    if (*end == '\0') return;
    const char *line = *text;
    char *out = *text = arena ? arena_take(arena, strlen(line) + 1) : *text;
    for (;; line++) {
        size_t length = strcspn(line, has_lines ? "\n" : "");
        bool last = !line[length];
        out += strlen(text_clean(out, length + 1, line, length));
        if (last) return;
        *out++ = '\n';
        line += length;
    }
}

void message_clean(struct arena *arena, ProtobufCMessage *message) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        bool has_lines = message->descriptor == &meadow__game_rules__descriptor &&
                         field->offset == offsetof(Meadow__GameRules, rules);
        for (size_t index = 0, count = message_count(message, field); index < count; index++) {
            ProtobufCMessage *part = message_part(message, field, index);
            if (part) message_clean(arena, part);
            if (field->type == PROTOBUF_C_TYPE_STRING)
                clean_text(arena, (char **)values(message, field) + index, has_lines);
        }
    }
}

void *message_clean_copy(const ProtobufCMessage *message) {
    ProtobufCMessage *copy = message_copy(message);
    message_clean(NULL, copy);
    return copy;
}

char *message_hex(ProtobufCBinaryData bytes, char text[MESSAGE_HEX_SIZE]) {
    size_t most = MESSAGE_HEX_SIZE / 2;
    return sodium_bin2hex(text, MESSAGE_HEX_SIZE, bytes.data, bytes.len < most ? bytes.len : most);
}

static json_t *value_json(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                          size_t index) {
    char hex[MESSAGE_HEX_SIZE];
    switch (field->type) {
    case PROTOBUF_C_TYPE_BYTES:
        return json_string(
            message_hex(((ProtobufCBinaryData *)values(message, field))[index], hex));
    case PROTOBUF_C_TYPE_STRING:
        return json_string(message_text(message, field, index));
    case PROTOBUF_C_TYPE_MESSAGE:
        return message_json(message_part(message, field, index));
    case PROTOBUF_C_TYPE_DOUBLE:
        return json_real(message_decimal(message, field, index));
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(message_number(message, field, index));
    default:
        return json_integer(message_number(message, field, index));
    }
}

/* Scripts compare a whole clock or result, so these have only their first two keys until they use
 * a later one. */
static bool is_left_out(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (field->id <= 2 || (message->descriptor != &meadow__clock__descriptor &&
                           message->descriptor != &meadow__result__descriptor))
        return false;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return !((const ProtobufCBinaryData *)values(message, field))->len;
    return is_list(field) ? !message_count(message, field) : !message_number(message, field, 0);
}

json_t *message_json(const ProtobufCMessage *message) {
    if (!message) return json_null();
    json_t *object = json_object();
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (is_left_out(message, field)) continue;
        json_t *value = is_list(field) ? json_array() : value_json(message, field, 0);
        for (size_t index = 0; is_list(field) && index < message_count(message, field); index++)
            json_array_append_new(value, value_json(message, field, index));
        json_object_set_new(object, field->name, value);
    }
    return object;
}
