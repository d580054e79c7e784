/* Where a connection comes from. */
#ifndef MEADOW_SSH_ORIGIN_H
#define MEADOW_SSH_ORIGIN_H

#include "host_port.h"

#include <netinet/in.h>

struct origin {
    char host[INET6_ADDRSTRLEN];
    char network[INET6_ADDRSTRLEN]; /* What limits count by: an IPv4 address or an IPv6 /64. */
    char proxy_header[128];
};

/* False if the connection has gone already. */
bool origin_of(int fd, struct origin *origin);
/* The socket's own end. */
struct host_port origin_local_address(int fd);

#endif
