#include "web_address.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool web_address_parse(const char *text, struct host_port *address) {
    bool secure = !strncasecmp(text, "https://", strlen("https://"));
    if (!secure && strncasecmp(text, "http://", strlen("http://")) != 0) return false;
    const char *start = strchr(text, '/') + 2, *end = start + strcspn(start, "/?#@ ");
    char host[HOST_PORT_SIZE];
    return (!*end || !strcmp(end, "/")) &&
           snprintf(host, sizeof host, "%.*s", (int)(end - start), start) < (int)sizeof host &&
           host_port_parse(host, secure ? 443 : 80, address);
}
