#include "request.h"

#include "text.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t request_unescape(char *text) {
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

const char *request_path(const char *target) {
    const char *scheme_end = *target == '/' ? NULL : strstr(target, "://");
    if (!scheme_end) return target;
    const char *path = strchr(scheme_end + strlen("://"), '/');
    return path ? path : "/";
}

const char *request_match(const char *pattern, const char *path) {
    size_t fixed = strcspn(pattern, "*");
    if (strncmp(pattern, path, fixed) != 0) return NULL;
    const char *rest = path + fixed;
    return (pattern[fixed] ? *rest && !strchr(rest, '/') : !*rest) ? rest : NULL;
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

bool request_accepts(const char *header, const char *type) {
    for (const char *at = header; *(at += strspn(at, ", \t")); at += strcspn(at, ","))
        if (text_matches(type, at, strcspn(at, ",; \t"))) return !has_no_weight(at);
    return false;
}

bool request_is_on(const char *value) {
    static const char *const off[] = {"0", "false", "no", "off", NULL};
    for (const char *const *word = off; *word; word++)
        if (text_matches(*word, value, strlen(value))) return false;
    return true;
}

bool request_limit(const char *text, uint32_t *limit) {
    unsigned long number = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    *limit = number <= REQUEST_MAX_LIMIT ? (uint32_t)number : 0;
    return *limit || !*text;
}
