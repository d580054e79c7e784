#include "origin.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { NETWORK_BYTES = 8, MAPPED_PREFIX_BYTES = 12 };

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* A socket that takes both families maps IPv4 into IPv6, which this undoes. */
static struct host_port read_address(const union address *address) {
    struct host_port text = {.port = ntohs(address->v4.sin_port)};
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    if (address->any.sa_family == AF_INET)
        inet_ntop(AF_INET, &address->v4.sin_addr, text.host, sizeof text.host);
    else if (IN6_IS_ADDR_V4MAPPED(v6))
        inet_ntop(AF_INET, v6->s6_addr + MAPPED_PREFIX_BYTES, text.host, sizeof text.host);
    else
        inet_ntop(AF_INET6, v6, text.host, sizeof text.host);
    return text;
}

struct host_port origin_local_address(int fd) {
    union address address = {.v6 = {0}};
    getsockname(fd, &address.any, &(socklen_t){sizeof address});
    return read_address(&address);
}

bool origin_of(int fd, struct origin *origin) {
    union address peer = {.v6 = {0}};
    if (getpeername(fd, &peer.any, &(socklen_t){sizeof peer}) != 0) return false;
    struct host_port from = read_address(&peer), to = origin_local_address(fd);
    bool is_ipv6 = strchr(from.host, ':');
    snprintf(origin->host, sizeof origin->host, "%.45s", from.host);
    snprintf(origin->proxy_header, sizeof origin->proxy_header, "PROXY TCP%d %s %.45s %u %u\r\n",
             is_ipv6 ? 6 : 4, origin->host, to.host, from.port, to.port);
    if (is_ipv6) memset(peer.v6.sin6_addr.s6_addr + NETWORK_BYTES, 0, NETWORK_BYTES);
    snprintf(origin->network, sizeof origin->network, "%.45s", read_address(&peer).host);
    return true;
}
