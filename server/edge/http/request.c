#include "request.h"

#include "text.h"

#include <http_parser.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

static const char *const header_names[HEADER_COUNT] = {
    "Host",           "Accept",  "Accept-Encoding", "Content-Length",    "Transfer-Encoding",
    "Meadow-Secret",  "Upgrade", "Origin",          "Sec-WebSocket-Key", "Sec-WebSocket-Version",
    "X-Forwarded-For"};

/* What the parser has found so far. */
struct parts {
    struct bytes target, headers[HEADER_COUNT], forwarded_for[REQUEST_MAX_FORWARDS];
    size_t header; /* Whose value comes next, or HEADER_COUNT. */
    bool whole, keep_alive;
};

size_t request_head_size(struct bytes input, size_t searched) {
    for (size_t at = searched < 2 ? 2 : searched; at < input.size; at++) {
        const uint8_t *end = input.data + at;
        if (*end == '\n' && end[end[-1] == '\r' ? -2 : -1] == '\n') return at + 1;
    }
    return 0;
}

static int on_target(http_parser *parser, const char *at, size_t length) {
    struct parts *parts = parser->data;
    parts->target = (struct bytes){(uint8_t *)at, length};
    return 0;
}

static int on_header_name(http_parser *parser, const char *at, size_t length) {
    struct parts *parts = parser->data;
    parts->header = 0;
    while (parts->header < HEADER_COUNT && !text_matches(header_names[parts->header], at, length))
        parts->header++;
    return 0;
}

static int on_header_value(http_parser *parser, const char *at, size_t length) {
    struct parts *parts = parser->data;
    while (length && (at[length - 1] == ' ' || at[length - 1] == '\t')) length--;
    struct bytes value = {(uint8_t *)at, length}, *lines = parts->forwarded_for;
    if (parts->header == HEADER_FORWARDED_FOR) {
        memmove(lines + 1, lines, (REQUEST_MAX_FORWARDS - 1) * sizeof *lines);
        lines[0] = value;
    } else if (parts->header < HEADER_COUNT && !parts->headers[parts->header].data) {
        parts->headers[parts->header] = value;
    }
    return 0;
}

static int on_head_end(http_parser *parser) {
    struct parts *parts = parser->data;
    parts->whole = true;
    parts->keep_alive = http_should_keep_alive(parser);
    return 0;
}

/* Something in the head follows every part, so there is room for the NUL. */
static char *text_of(struct bytes part) {
    if (part.data) part.data[part.size] = '\0';
    return (char *)part.data;
}

/* Decodes %XX, and returns the end of `out`, which may be at or before `text`. Text with %00 stays
 * as it is, since a NUL would cut it short and so make it name something else. */
static char *unescape(char *out, const char *text) {
    bool decode = !strstr(text, "%00");
    for (uint8_t byte; *text; out++) {
        bool escaped = decode && *text == '%' && text[1] &&
                       sodium_hex2bin(&byte, 1, text + 1, 2, NULL, NULL, NULL) == 0;
        *out = (char)(escaped ? byte : *text);
        text += escaped ? 3 : 1;
    }
    *out = '\0';
    return out + 1;
}

static struct bytes read_arguments(char *query) {
    char *end = query, *rest;
    for (char *plus = query; (plus = strchr(plus, '+'));) *plus = ' ';
    for (char *one = strtok_r(query, "&", &rest); one; one = strtok_r(NULL, "&", &rest))
        end = unescape(end, one);
    return (struct bytes){(uint8_t *)query, (size_t)(end - query)};
}

static char *part_of_target(struct bytes target, const struct http_parser_url *url, int field) {
    struct bytes part = {target.data + url->field_data[field].off, url->field_data[field].len};
    return url->field_set & 1 << field ? text_of(part) : NULL;
}

/* A request to a proxy names the whole URL, and a server must take that form too. */
static bool read_target(struct bytes target, struct request *request) {
    struct http_parser_url url;
    http_parser_url_init(&url);
    if (target.size > UINT16_MAX ||
        http_parser_parse_url((char *)target.data, target.size, false, &url) != 0)
        return false;
    char *path = part_of_target(target, &url, UF_PATH);
    char *query = part_of_target(target, &url, UF_QUERY);
    if (query) request->arguments = read_arguments(query);
    size_t length = path ? strlen(path) : 0;
    if (length > 1 && path[length - 1] == '/') path[length - 1] = '\0';
    if (path) unescape(path, path);
    request->path = path ? path : "/";
    return true;
}

/* The parser calls a method malformed unless it is on its list, so it is told that all are GET. */
enum request_status request_read(struct bytes head, struct request *request) {
    static const http_parser_settings callbacks = {.on_url = on_target,
                                                   .on_header_field = on_header_name,
                                                   .on_header_value = on_header_value,
                                                   .on_headers_complete = on_head_end};
    *request = (struct request){0};
    const char *text = (char *)head.data;
    size_t method = 0;
    while (method < head.size && text[method] > ' ') method++;
    struct parts parts = {0};
    http_parser parser = {.data = &parts};
    http_parser_init(&parser, HTTP_REQUEST);
    http_parser_set_max_header_size(UINT32_MAX); /* The caller has a limit of its own. */
    http_parser_execute(&parser, &callbacks, "GET", strlen("GET"));
    http_parser_execute(&parser, &callbacks, text + method, head.size - method);
    if (!method || !parts.whole || !parser.http_major) return REQUEST_MALFORMED;
    if (parser.http_major > 1) return REQUEST_WRONG_VERSION;

    if (!strncmp(text, "GET ", strlen("GET "))) request->method = METHOD_GET;
    if (!strncmp(text, "HEAD ", strlen("HEAD "))) request->method = METHOD_HEAD;
    for (size_t i = 0; i < HEADER_COUNT; i++) request->headers[i] = text_of(parts.headers[i]);
    for (size_t i = 0; i < REQUEST_MAX_FORWARDS; i++)
        request->forwarded_for[i] = text_of(parts.forwarded_for[i]);
    const char *length = request->headers[HEADER_CONTENT_LENGTH];
    request->has_body =
        (length && length[strspn(length, "0 ")]) || request->headers[HEADER_TRANSFER_ENCODING];
    request->keep_alive = parts.keep_alive;
    request->upgrades = parser.upgrade;
    request->knows_chunks = parser.http_minor > 0;
    bool lacks_host = parser.http_minor > 0 && !request->headers[HEADER_HOST];
    return !lacks_host && read_target(parts.target, request) ? REQUEST_READ : REQUEST_MALFORMED;
}

static const char *find_argument(const struct request *request, const char *name) {
    for (size_t at = 0; at < request->arguments.size;) {
        const char *argument = (char *)request->arguments.data + at;
        const char *end = argument + strcspn(argument, "=");
        if (text_matches(name, argument, (size_t)(end - argument))) return *end ? end + 1 : end;
        at += strlen(argument) + 1;
    }
    return NULL;
}

const char *request_argument(const struct request *request, const char *name) {
    const char *value = find_argument(request, name);
    return value ? value : "";
}

const char *request_secret(const struct request *request) {
    const char *header = request->headers[HEADER_SECRET];
    return header && *header ? header : request_argument(request, "secret");
}

bool request_flag(const struct request *request, const char *name) {
    static const char *const off[] = {"0", "false", "no", "off"};
    const char *value = find_argument(request, name);
    for (size_t i = 0; value && i < COUNT_OF(off); i++)
        if (text_matches(off[i], value, strlen(value))) return false;
    return value != NULL;
}

bool request_limit(const struct request *request, uint32_t *limit) {
    const char *text = request_argument(request, "limit");
    if (!text_parse_number(text, REQUEST_MAX_LIMIT, limit)) *limit = 0;
    return *limit || !*text;
}

/* Looks through the parameters of one type, up to the next comma. */
static bool has_no_weight(const char *at) {
    while (*(at += strcspn(at, ",;")) == ';') {
        at += strspn(at, "; \t");
        if (strncasecmp(at, "q=0", strlen("q=0")) != 0) continue;
        at += strlen("q=0");
        return strspn(at, ".0") == strcspn(at, ",; \t");
    }
    return false;
}

static bool lists(const char *header, const char *word) {
    for (const char *at = header; at && *(at += strspn(at, ", \t")); at += strcspn(at, ","))
        if (text_matches(word, at, strcspn(at, ",; \t"))) return !has_no_weight(at);
    return false;
}

bool request_accepts(const struct request *request, const char *type) {
    return lists(request->headers[HEADER_ACCEPT], type);
}

bool request_accepts_gzip(const struct request *request) {
    return lists(request->headers[HEADER_ACCEPT_ENCODING], "gzip");
}

const char *request_match(const struct request *request, const char *pattern) {
    size_t fixed = strcspn(pattern, "*");
    if (strncmp(pattern, request->path, fixed) != 0) return NULL;
    const char *rest = request->path + fixed;
    return (pattern[fixed] ? *rest && !strchr(rest, '/') : !*rest) ? rest : NULL;
}
