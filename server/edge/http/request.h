/* Reads a request's line and headers, which together are its head. Takes any bytes. No I/O. */
#ifndef MEADOW_HTTP_REQUEST_H
#define MEADOW_HTTP_REQUEST_H

#include "buffer.h"

enum { REQUEST_MAX_LIMIT = 100, REQUEST_MAX_FORWARDS = 8 };

/* Those that are kept. Their names are in request.c. */
enum request_header {
    HEADER_HOST,
    HEADER_ACCEPT,
    HEADER_ACCEPT_ENCODING,
    HEADER_CONTENT_LENGTH,
    HEADER_TRANSFER_ENCODING,
    HEADER_SECRET,
    HEADER_UPGRADE,
    HEADER_ORIGIN,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_FORWARDED_FOR,
    HEADER_COUNT,
};

enum request_method { METHOD_OTHER, METHOD_GET, METHOD_HEAD };

/* Its text lies in the head that it was read from. */
struct request {
    enum request_method method;
    const char *path;                  /* Decoded, less a last slash. NULL if unreadable. */
    struct bytes arguments;            /* Each NAME or NAME=VALUE, decoded, with a NUL after it. */
    const char *headers[HEADER_COUNT]; /* The first of each, or NULL. */
    /* Each X-Forwarded-For header, from the last one back, and then NULL. */
    const char *forwarded_for[REQUEST_MAX_FORWARDS];
    bool keep_alive, has_body;
    bool upgrades;     /* Its Connection and Upgrade headers both ask for another protocol. */
    bool knows_chunks; /* False for HTTP/1.0. */
};

enum request_status { REQUEST_READ, REQUEST_MALFORMED, REQUEST_WRONG_VERSION };

/* The size of the head that `input` starts with, or 0 if its end has yet to come. Its first
 * `searched` bytes are known not to hold that end. */
size_t request_head_size(struct bytes input, size_t searched);
/* Overwrites `head`. */
enum request_status request_read(struct bytes head, struct request *request);

/* From the query string. "" if it is absent. */
const char *request_argument(const struct request *request, const char *name);
/* A private room's, from the Meadow-Secret header or else ?secret=. "" if there is none. */
const char *request_secret(const struct request *request);
/* Whether an argument such as ?follow is there, and is not turned off. */
bool request_flag(const struct request *request, const char *name);
/* Reads ?limit= from 1 to REQUEST_MAX_LIMIT, or gives 0 if there is none. */
bool request_limit(const struct request *request, uint32_t *limit);
/* Whether the Accept header names this very type, and does not rule it out with q=0. */
bool request_accepts(const struct request *request, const char *type);
bool request_accepts_gzip(const struct request *request);
/* A last * in `pattern` stands for one more segment. Returns that segment, "" for a pattern without
 * one, or NULL if the path does not fit. */
const char *request_match(const struct request *request, const char *pattern);

#endif
