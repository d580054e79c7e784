#include "nats_address.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool has_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* A comma that comes before its URL's `@` is part of the password. */
static const char *find_end(const char *url) {
    const char *next = url;
    while ((next = strchr(next, ',')) && !has_prefix(next + strspn(next, ", "), "nats://") &&
           !has_prefix(next + strspn(next, ", "), "tls://"))
        next++;
    const char *host = url;
    for (const char *at = url; *at && at != next; at++)
        if (*at == '@') host = at;
    return host + strcspn(host, ",");
}

static const char *add_server(struct nats_address *address, char *url) {
    if (address->count == NATS_MAX_SERVERS) return "it lists more than 16 servers";
    address->wants_tls |= has_prefix(url, "tls://");
    char *scheme_end = strstr(url, "://"), *host = scheme_end ? scheme_end + strlen("://") : url;
    char *at = strrchr(host, '@');
    if (at) {
        *at = '\0';
        if (*address->login && strcmp(address->login, host) != 0)
            return "its servers have different logins; give them all the same";
        snprintf(address->login, sizeof address->login, "%s", host);
        host = at + 1;
    }
    host[strcspn(host, "/ ")] = '\0';
    size_t used = strlen(address->shown);
    snprintf(address->shown + used, sizeof address->shown - used, "%s%s", used ? "," : "", host);
    snprintf(address->servers[address->count++], SETTING_TEXT_SIZE, "%s", host);
    return NULL;
}

const char *nats_address_parse(const char *text, struct nats_address *address) {
    memset(address, 0, sizeof *address);
    for (const char *end; *(text += strspn(text, ", ")); text = end) {
        char url[SETTING_TEXT_SIZE];
        end = find_end(text);
        snprintf(url, sizeof url, "%.*s", (int)(end - text), text);
        const char *problem = add_server(address, url);
        if (problem) return problem;
    }
    return address->count ? NULL : "it names no server";
}

void nats_address_decode(const char *text, size_t length, char decoded[2 * SETTING_TEXT_SIZE]) {
    for (const char *end = text + length; text < end; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '%' && end - text > 2 && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            byte = (unsigned char)strtoul((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
            if (byte < ' ') {
                decoded += snprintf(decoded, sizeof "\\u0000", "\\u%04x", byte);
                continue;
            }
        }
        if (byte == '"' || byte == '\\') *decoded++ = '\\';
        *decoded++ = (char)byte;
    }
    *decoded = '\0';
}
