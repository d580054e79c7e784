/* What the server reads of an HTTP request. The input is tried as a whole head, and then its lines
 * as the target, the Accept header and the value of an argument. */
#include "fuzz.h"
#include "request.h"

#include <stdio.h>

static void check_target(const struct request *request) {
    const char *path = request->path, *room = request_match(request, "/watch/*");
    assert(*path == '/' || *path == '*');
    assert(!room || (*room && !strchr(room, '/') && room == path + strlen("/watch/")));
    assert(!request_match(request, "/metrics") == (strcmp(path, "/metrics") != 0));
}

static void check_limit(const struct request *request) {
    const char *value = request_argument(request, "limit");
    uint32_t limit;
    char written[16];
    bool good = request_limit(request, &limit), on = request_flag(request, "limit");
    snprintf(written, sizeof written, "%u", limit);
    assert(limit <= REQUEST_MAX_LIMIT && (good || !limit));
    assert(!good || !*value || strcmp(value + strspn(value, "0"), written) == 0);
    assert(on || !limit);
}

/* The head gets an allocation of its own, so that reading past its end is noticed. */
static void check_head(const uint8_t *data, size_t size) {
    struct bytes head = {(uint8_t *)data, size};
    head.size = request_head_size(head, 0);
    if (!head.size) return;
    assert(request_head_size(head, head.size - 1) == head.size);
    head.data = memcpy(allocate(head.size), data, head.size);
    struct request request;
    if (request_read(head, &request) == REQUEST_READ) {
        check_target(&request);
        check_limit(&request);
        request_accepts(&request, "text/html");
    }
    free(head.data);
}

static bool accepts_html(const char *start, const char *rest) {
    struct buffer header = {0};
    buffer_print(&header, "%s%s", start, rest);
    struct request request = {.headers[HEADER_ACCEPT] = (char *)header.data};
    bool accepts = request_accepts(&request, "text/html");
    buffer_free(&header);
    return accepts;
}

/* A type that comes first decides, whatever follows it. */
static void check_accept(const char *header) {
    assert(accepts_html("text/html,", header));
    assert(!accepts_html("text/html;q=0,", header));
    assert(accepts_html("a/b;q=0, ", header) == accepts_html("", header));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_head(data, size);
    char *target = fuzz_string(data, size), *accept = fuzz_split(target, '\n');
    char *value = fuzz_split(accept, '\n');
    struct buffer head = {0};
    buffer_print(&head, "GET %s?limit=%s HTTP/1.1\r\nHost: x\r\nAccept: %s\r\n\r\n", target, value,
                 accept);
    check_head(head.data, head.size);
    check_accept(accept);
    buffer_free(&head);
    free(target);
    return 0;
}
