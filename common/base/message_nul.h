/* protobuf-c gives a `string` as a C string, so a NUL in one would cut it short in silence. */
#ifndef MEADOW_MESSAGE_NUL_H
#define MEADOW_MESSAGE_NUL_H

#include "arena.h"

/* Whether any `string` in an encoded message, or in its parts, holds a NUL. The bytes must decode
 * as a `type`, and no part of a `type` may be able to hold itself. */
bool message_has_nul(struct arena *arena, const ProtobufCMessageDescriptor *type,
                     struct bytes encoded);

#endif
