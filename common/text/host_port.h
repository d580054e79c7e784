/* HOST:PORT and [IPV6]:PORT, as players and operators write them. */
#ifndef MEADOW_HOST_PORT_H
#define MEADOW_HOST_PORT_H

#include <stdbool.h>
#include <stdint.h>

enum { HOST_SIZE = 256, HOST_PORT_SIZE = HOST_SIZE + 8 };

struct host_port {
    char host[HOST_SIZE]; /* Without brackets. */
    uint16_t port;
};

/* The port may be left out, unless `default_port` is 0. */
bool host_port_parse(const char *text, uint16_t default_port, struct host_port *address);
/* Returns `text`. */
char *host_port_format(const struct host_port *address, char text[HOST_PORT_SIZE]);

#endif
