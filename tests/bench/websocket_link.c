/* Makes meadow-load speak WebSocket, so that both transports are measured under the same driver.
 * The linker sends libmeadow's socket calls here. It reads only what meadowd writes: whole,
 * unmasked binary frames. */
#include "buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { MAX_DESCRIPTORS = 1 << 16, FINAL_BINARY = 0x82, MASKED = 0x80, TWO_BYTE_LENGTH = 126 };

struct link {
    bool dialled, upgraded;
    uint8_t ending_matched; /* Of the blank line that ends the server's answer. */
    uint8_t header[10], header_size;
    uint64_t payload_left;
};

static struct link links[MAX_DESCRIPTORS];

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_connect(int fd, const struct sockaddr *address, socklen_t size);
ssize_t __real_send(int fd, const void *bytes, size_t size, int flags);
ssize_t __real_recv(int fd, void *bytes, size_t size, int flags);

int __wrap_connect(int fd, const struct sockaddr *address, socklen_t size) {
    if (fd >= MAX_DESCRIPTORS) abort();
    links[fd] = (struct link){.dialled = true};
    return __real_connect(fd, address, size);
}

ssize_t __wrap_send(int fd, const void *bytes, size_t size, int flags) {
    static const uint8_t mask[] = {0x4d, 0x65, 0x61, 0x64};
    static struct buffer out;
    if (!links[fd].dialled) return __real_send(fd, bytes, size, flags);
    out.size = 0;
    if (!links[fd].upgraded)
        buffer_print(&out, "GET /ws HTTP/1.1\r\nHost: bench\r\nConnection: Upgrade\r\n"
                           "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                           "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    links[fd].upgraded = true;
    if (size >= TWO_BYTE_LENGTH) size = TWO_BYTE_LENGTH - 1; /* The caller sends the rest later. */
    buffer_append(&out, (uint8_t[]){FINAL_BINARY, (uint8_t)(MASKED | size)}, 2);
    buffer_append(&out, mask, sizeof mask);
    uint8_t *payload = buffer_extend(&out, size);
    for (size_t i = 0; i < size; i++) payload[i] = ((const uint8_t *)bytes)[i] ^ mask[i % 4];
    ssize_t sent = __real_send(fd, out.data, out.size, flags);
    if (sent >= 0 && (size_t)sent != out.size) abort(); /* A player sends far less than fits. */
    return sent < 0 ? sent : (ssize_t)size;
}

static void take_header_byte(struct link *link, uint8_t byte) {
    link->header[link->header_size++] = byte;
    if (link->header_size < 2) return;
    uint8_t length = link->header[1];
    if (link->header_size < (length < TWO_BYTE_LENGTH ? 2 : length == TWO_BYTE_LENGTH ? 4 : 10))
        return;
    link->payload_left = length < TWO_BYTE_LENGTH ? length : 0;
    for (size_t i = 2; i < link->header_size; i++)
        link->payload_left = link->payload_left << 8 | link->header[i];
    link->header_size = 0;
}

ssize_t __wrap_recv(int fd, void *bytes, size_t size, int flags) {
    static const uint8_t ending[] = "\r\n\r\n";
    struct link *link = &links[fd];
    ssize_t got = __real_recv(fd, bytes, size, flags), kept = 0;
    if (got <= 0 || !link->dialled) return got;
    for (uint8_t *start = bytes, *at = start; at < start + got; at++) {
        if (ending[link->ending_matched]) {
            link->ending_matched =
                *at == ending[link->ending_matched] ? link->ending_matched + 1 : 0;
        } else if (!link->payload_left) {
            take_header_byte(link, *at);
        } else {
            link->payload_left--;
            if (link->header[0] == FINAL_BINARY) start[kept++] = *at;
        }
    }
    errno = EAGAIN;
    return kept ? kept : -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
