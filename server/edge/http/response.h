/* The headers that every response has, and the ways in which a request fails. No I/O. */
#ifndef MEADOW_HTTP_RESPONSE_H
#define MEADOW_HTTP_RESPONSE_H

#include "buffer.h"

#define RESPONSE_TEXT "text/plain; charset=utf-8"
#define RESPONSE_JSON "application/json"
#define RESPONSE_EVENTS "text/event-stream"

struct failure {
    unsigned status;
    const char *code, *message;
};

/* The failures that are counted, because they tell of a limit or of a client that misbehaves. */
enum refusal {
    REFUSAL_FULL,
    REFUSAL_BUSY,
    REFUSAL_CROWDING,
    REFUSAL_TOO_FAST,
    REFUSAL_BANNED,
    REFUSAL_TOO_SLOW,
    REFUSAL_MALFORMED,
    REFUSAL_READ_ONLY,
    REFUSAL_HAS_BODY,
    REFUSAL_KINDS,
};

/* Each has a code of its own. */
extern const struct failure http_refusals[REFUSAL_KINDS];

struct content {
    const char *type;
    bool zipped;
    bool lasting; /* It never changes at this address, so it may be cached. */
};

/* Adds the status line and headers, but not the empty line after them. */
void response_start(struct buffer *out, unsigned status, struct content content, bool keep_alive);

#endif
