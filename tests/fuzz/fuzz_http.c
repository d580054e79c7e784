/* What the server reads of an HTTP request. The input's lines are its target, its Accept header and
 * the value of an argument. */
#include "fuzz.h"
#include "request.h"

#include <stdio.h>

/* Each line gets an allocation of its own, so that reading past its end is noticed. */
static char *take_line(char **rest) {
    char *line = *rest;
    *rest = fuzz_split(line, '\n');
    return fuzz_string((const uint8_t *)line, strlen(line));
}

static void unescape(char *text) {
    size_t before = strlen(text), after = request_unescape(text);
    assert(after <= before && after == strlen(text));
}

static void check_target(char *target) {
    unescape(target);
    const char *path = request_path(target), *room = request_match("/watch/*", path);
    assert(path == target || *path == '/');
    assert(!room || (*room && !strchr(room, '/') && room == path + strlen("/watch/")));
    assert(!request_match("/metrics", path) == (strcmp(path, "/metrics") != 0));
}

/* A type that comes first decides, whatever follows it. */
static void check_accept(const char *header) {
    size_t size = strlen(header) + 32;
    char *longer = allocate(size);
    snprintf(longer, size, "text/html,%s", header);
    assert(request_accepts(longer, "text/html"));
    snprintf(longer, size, "text/html;q=0,%s", header);
    assert(!request_accepts(longer, "text/html"));
    snprintf(longer, size, "a/b;q=0, %s", header);
    assert(request_accepts(longer, "text/html") == request_accepts(header, "text/html"));
    free(longer);
}

static void check_argument(char *value) {
    unescape(value);
    uint32_t limit;
    char written[16];
    bool good = request_limit(value, &limit), on = request_is_on(value);
    snprintf(written, sizeof written, "%u", limit);
    assert(limit <= REQUEST_MAX_LIMIT && (good || !limit));
    assert(!good || !*value || strcmp(value + strspn(value, "0"), written) == 0);
    assert(on || !good);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size), *rest = text;
    char *target = take_line(&rest), *accept = take_line(&rest), *value = take_line(&rest);
    check_target(target);
    check_accept(accept);
    check_argument(value);
    free(target);
    free(accept);
    free(value);
    free(text);
    return 0;
}
