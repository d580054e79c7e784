/* The headers that every response has, and the bodies of errors. */
#ifndef MEADOW_HTTP_RESPONSE_H
#define MEADOW_HTTP_RESPONSE_H

#include "buffer.h"

#include <jansson.h>
#include <microhttpd.h>

#define RESPONSE_TEXT "text/plain; charset=utf-8"
#define RESPONSE_JSON "application/json"
#define RESPONSE_EVENTS "text/event-stream"

enum { RESPONSE_HEAD_SIZE = 1024 };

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

/* Copies `body`. If it is NULL the length is left unsaid, as suits HEAD on a stream. Returns NULL
 * if memory runs out. */
struct MHD_Response *response_make(unsigned status, const char *type, const void *body,
                                   size_t size);
/* For a socket that libmicrohttpd does not hold: the status line and headers of a response that
 * ends the connection. `more` is further header lines. Returns the length. */
size_t response_head(char head[RESPONSE_HEAD_SIZE], unsigned status, const char *type,
                     const char *more);
/* Writes a whole error response to such a socket, if it fits without waiting. */
void response_refuse(int socket, const struct failure *failure);
/* Whether the socket has received something, and has never sent anything. */
bool response_is_owed(int socket);
json_t *failure_json(const struct failure *failure);

#endif
