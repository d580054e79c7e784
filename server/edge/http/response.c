#include "response.h"

#include "core.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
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

static const struct {
    unsigned status; /* 0 for every status. */
    const char *name, *value;
} headers[] = {
    {0, "Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {0, "X-Content-Type-Options", "nosniff"},
    /* An address may hold a private room's secret. */
    {0, "Referrer-Policy", "no-referrer"},
    {0, "Cache-Control", "no-store"},
    {0, "Vary", "Accept"},
    {MHD_HTTP_METHOD_NOT_ALLOWED, "Allow", "GET, HEAD"},
    {MHD_HTTP_SERVICE_UNAVAILABLE, "Retry-After", "2"},
    {MHD_HTTP_TOO_MANY_REQUESTS, "Retry-After", "2"},
};

static bool header_applies(size_t index, unsigned status) {
    return !headers[index].status || headers[index].status == status;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libmicrohttpd sets the signature. */
static ssize_t read_nothing(void *context, uint64_t position, char *bytes, size_t size) {
    (void)context, (void)position, (void)bytes, (void)size;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

struct MHD_Response *response_make(unsigned status, const char *type, const void *body,
                                   size_t size) {
    struct MHD_Response *response =
        body ? MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY)
             : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (!response) return NULL;
    /* Without this, libmicrohttpd sends a last chunk even after HEAD. */
    if (!body) MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    bool whole = MHD_add_response_header(response, "Content-Type", type) == MHD_YES;
    for (size_t i = 0; whole && i < COUNT_OF(headers); i++)
        if (header_applies(i, status))
            whole = MHD_add_response_header(response, headers[i].name, headers[i].value) == MHD_YES;
    if (whole) return response;
    MHD_destroy_response(response);
    return NULL;
}

size_t response_head(char head[RESPONSE_HEAD_SIZE], unsigned status, const char *type,
                     const char *more) {
    char date[40];
    struct tm now;
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&(time_t){time(NULL)}, &now));
    char *at = head, *end = head + RESPONSE_HEAD_SIZE;
    at += snprintf(at, (size_t)(end - at),
                   "HTTP/1.1 %u %s\r\nDate: %s\r\nConnection: close\r\nContent-Type: %s\r\n",
                   status, MHD_get_reason_phrase_for(status), date, type);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (header_applies(i, status))
            at += snprintf(at, (size_t)(end - at), "%s: %s\r\n", headers[i].name, headers[i].value);
    at += snprintf(at, (size_t)(end - at), "%s\r\n", more);
    return (size_t)(at - head);
}

void response_refuse(int socket, const struct failure *failure) {
    char length[48], whole[2 * RESPONSE_HEAD_SIZE];
    json_t *json = failure_json(failure);
    char body[RESPONSE_HEAD_SIZE];
    size_t body_size = json_dumpb(json, body, sizeof body - 1, JSON_COMPACT);
    json_decref(json);
    body[body_size++] = '\n';
    snprintf(length, sizeof length, "Content-Length: %zu\r\n", body_size);
    size_t head_size = response_head(whole, failure->status, RESPONSE_JSON, length);
    memcpy(whole + head_size, body, body_size);
    send(socket, whole, head_size + body_size, MSG_DONTWAIT | MSG_NOSIGNAL);
}

bool response_is_owed(int socket) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    return getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           info.tcpi_data_segs_in > 0 && info.tcpi_data_segs_out == 0 && !info.tcpi_notsent_bytes;
}

json_t *failure_json(const struct failure *failure) {
    return json_pack("{s:{s:s, s:s}}", "error", "code", failure->code, "message", failure->message);
}
