#include "neighbour.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>

int neighbour_dial(const struct neighbour *self, uint16_t port, uint32_t token) {
    struct sockaddr_in from = {AF_INET, 0, {htonl(INADDR_LOOPBACK + 1)}, {0}};
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    struct epoll_event interest = {EPOLLIN, {.u32 = token}};
    int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    if (fd >= 0 && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        setsockopt(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &on, sizeof on) == 0 &&
        bind(fd, (struct sockaddr *)&from, sizeof from) == 0 &&
        connect(fd, (struct sockaddr *)&to, sizeof to) == 0 &&
        epoll_ctl(self->epoll, EPOLL_CTL_ADD, fd, &interest) == 0)
        return fd;
    perror("bench-neighbour: cannot connect");
    exit(EXIT_FAILURE);
}
