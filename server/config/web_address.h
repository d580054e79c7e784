/* The start of a site's web addresses, such as https://meadow.example.org. */
#ifndef MEADOW_WEB_ADDRESS_H
#define MEADOW_WEB_ADDRESS_H

#include "host_port.h"

enum { WEB_ADDRESS_SIZE = HOST_PORT_SIZE + 8 };

/* Takes http:// or https://, a host, and then at most a port and a slash. */
bool web_address_parse(const char *text, struct host_port *address);

#endif
