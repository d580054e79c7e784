#include "listen.h"

#include "log.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The kernel lowers this to its own limit. */
enum { BACKLOG = 65535 };

static int open_listener(const struct addrinfo *where) {
    static const int on = 1, off = 0;
    int listener = socket(where->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0) return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (where->ai_family == AF_INET6)
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(listener, where->ai_addr, where->ai_addrlen) == 0 && listen(listener, BACKLOG) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

int listen_on(const char *address, const char *flag) {
    char service[8];
    struct host_port parts;
    if (!host_port_parse(address, 0, &parts)) parts.host[0] = '\0';
    snprintf(service, sizeof service, "%u", parts.port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int lookup = getaddrinfo(parts.host, service, &hints, &found);
    int listener = lookup == 0 ? open_listener(found) : -1;
    if (listener < 0)
        log_line(LOG_LEVEL_ERROR, "cannot listen on %s: %s; choose another address with %s",
                 address, lookup == 0 ? strerror(errno) : gai_strerror(lookup), flag);
    if (found) freeaddrinfo(found);
    return listener;
}

void listen_address(int descriptor, char text[ADDRESS_TEXT_SIZE]) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    getsockname(descriptor, (struct sockaddr *)&bound, &size);
    address_format_socket(&bound, text);
}

uint16_t listen_port(int descriptor) {
    struct sockaddr_in6 bound = {0}; /* IPv4 has its port in the same place. */
    getsockname(descriptor, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    return ntohs(bound.sin6_port);
}
