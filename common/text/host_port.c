#include "host_port.h"

#include "text.h"

#include <stdio.h>
#include <string.h>

bool host_port_parse(const char *text, uint16_t default_port, struct host_port *address) {
    bool bracketed = text[0] == '[';
    const char *host = text + bracketed;
    size_t length = strcspn(host, bracketed ? "]" : ":");
    const char *rest = host + length;
    *address = (struct host_port){.port = default_port};
    if (length == 0 || length >= HOST_SIZE || (bracketed && *rest++ != ']')) return false;
    for (size_t i = 0; i < length; i++)
        if (host[i] <= ' ' || host[i] > '~' || strchr("/?#@[]", host[i])) return false;
    memcpy(address->host, host, length);
    if (!*rest) return default_port != 0;
    uint32_t port = 0;
    if (*rest != ':' || !text_parse_number(rest + 1, UINT16_MAX, &port)) return false;
    address->port = (uint16_t)port;
    return true;
}

char *host_port_format(const struct host_port *address, char text[HOST_PORT_SIZE]) {
    snprintf(text, HOST_PORT_SIZE, strchr(address->host, ':') ? "[%s]:%u" : "%s:%u", address->host,
             address->port);
    return text;
}
