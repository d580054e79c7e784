/* Reads the parts of a request that libmicrohttpd leaves as text. Takes any text, and does no I/O.
 */
#ifndef MEADOW_HTTP_REQUEST_H
#define MEADOW_HTTP_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REQUEST_MAX_LIMIT = 100 };

/* Decodes %XX in place, and returns the new length. Text with %00 stays as it is, since a NUL would
 * cut it short and so make it name something else. */
size_t request_unescape(char *text);
/* A request to a proxy names the whole URL, and a server must take that form too. */
const char *request_path(const char *target);
/* A last * in `pattern` stands for one more segment. Returns that segment, "" for a pattern without
 * one, or NULL if the path does not fit. */
const char *request_match(const char *pattern, const char *path);
/* Whether an Accept header names this very type, and does not rule it out with q=0. */
bool request_accepts(const char *header, const char *type);
/* Whether the value of an argument such as ?follow turns it on. An empty one does. */
bool request_is_on(const char *value);
/* Reads a number from 1 to REQUEST_MAX_LIMIT, or gives 0 for empty text. */
bool request_limit(const char *text, uint32_t *limit);

#endif
