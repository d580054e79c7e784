#include "response.h"

#include "core.h"

#include <http_parser.h>
#include <time.h>

const struct failure http_refusals[REFUSAL_KINDS] = {
    [REFUSAL_FULL] = {503, "server_full", "The server has no room for more. Try again later."},
    [REFUSAL_BUSY] = {503, "server_busy", "The server is busy. Try again shortly."},
    [REFUSAL_CROWDING] = {429, "too_many_connections", "Your address has too many connections."},
    [REFUSAL_TOO_FAST] = {429, "rate_limited", "Your address sends too many requests. Slow down."},
    [REFUSAL_BANNED] = {403, "banned", CORE_ADDRESS_BANNED},
    [REFUSAL_TOO_SLOW] = {408, "request_timeout", "The request took too long to arrive."},
    [REFUSAL_MALFORMED] = {400, "bad_request", "That was not an HTTP request."},
    [REFUSAL_READ_ONLY] = {405, "bad_method", "This server is read-only: use GET or HEAD."},
    [REFUSAL_HAS_BODY] = {413, "too_large", "A request to this server takes no body."},
};

static const char COMMON_HEADERS[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    /* An address may hold a private room's secret. */
    "Referrer-Policy: no-referrer\r\n";

void response_start(struct buffer *out, unsigned status, struct content content, bool keep_alive) {
    char date[40];
    struct tm now;
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&(time_t){time(NULL)}, &now));
    buffer_print(out, "HTTP/1.1 %u %s\r\nDate: %s\r\nConnection: %s\r\nContent-Type: %s\r\n%s",
                 status, http_status_str(status), date, keep_alive ? "keep-alive" : "close",
                 content.type, COMMON_HEADERS);
    if (content.lasting)
        buffer_print(out,
                     "Cache-Control: max-age=31536000, immutable\r\nVary: Accept-Encoding\r\n");
    else
        buffer_print(out, "Cache-Control: no-store\r\nVary: Accept\r\n");
    if (content.zipped) buffer_print(out, "Content-Encoding: gzip\r\n");
    if (status == HTTP_STATUS_METHOD_NOT_ALLOWED) buffer_print(out, "Allow: GET, HEAD\r\n");
    if (status == HTTP_STATUS_UPGRADE_REQUIRED)
        buffer_print(out, "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n");
    if (status == HTTP_STATUS_SERVICE_UNAVAILABLE || status == HTTP_STATUS_TOO_MANY_REQUESTS)
        buffer_print(out, "Retry-After: 2\r\n");
}
