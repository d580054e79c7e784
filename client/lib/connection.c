#include "connection.h"

#include "lookup.h"
#include "support.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0 /* Where it is missing, SO_NOSIGPIPE does the job. */
#endif

enum {
    LOOKUP_MS = 30000,
    NEXT_ADDRESS_MS = 3000, /* How long an address gets while others wait their turn. */
    DIAL_MS = 10000,
    HEARTBEAT_MS = 10000,
    SILENCE_MS = 25000,
    READ_BYTES = 16 * 1024,
    MAX_INPUT_BYTES = 256 * 1024,
};

static void close_socket(struct link *link) {
    if (link->fd >= 0) close(link->fd);
    link->fd = -1;
}

static void fail(struct link *link, int cause, const char *reason) {
    link->cause = cause;
    link->reason = reason;
}

static int open_socket(const struct addrinfo *address) {
    int on = 1, fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, address->ai_protocol);
    if (fd < 0) return fd;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef SO_NOSIGPIPE
    setsockopt(fd, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return lib_own_socket(fd);
}

/* `cause` is why the address before failed. */
static void dial_next_address(struct link *link, int cause) {
    for (close_socket(link); link->untried; close_socket(link)) {
        const struct addrinfo *address = link->untried;
        link->untried = address->ai_next;
        link->fd = open_socket(address);
        link->serial++;
        link->heard_ms = lib_now_ms();
        if (link->fd >= 0 && (connect(link->fd, address->ai_addr, address->ai_addrlen) == 0 ||
                              errno == EINPROGRESS || errno == EINTR))
            return;
        cause = errno;
    }
    fail(link, cause, "it has no address");
}

static void dial_addresses(struct link *link, struct addrinfo *addresses) {
    link->stage = LINK_DIALLING;
    link->addresses = link->untried = addresses;
    dial_next_address(link, 0);
}

void link_dial(struct link *link, const char *server, const struct noise_keypair *keypair) {
    struct host_port address;
    address_parse(server, &address, NULL);
    link->handshake = allocate(sizeof *link->handshake);
    noise_handshake_start(link->handshake, NOISE_CLIENT, keypair);
    struct addrinfo *numeric = lookup_numeric(&address);
    if (numeric) {
        dial_addresses(link, numeric);
        return;
    }
    link->stage = LINK_LOOKING_UP;
    link->serial++;
    link->heard_ms = lib_now_ms();
    link->lookup = lookup_start(&address, &link->fd);
    if (!link->lookup) fail(link, errno, "its name cannot be looked up");
}

static void forget_addresses(struct link *link) {
    lookup_release(link->lookup);
    link->lookup = NULL;
    if (link->addresses) freeaddrinfo(link->addresses);
    link->addresses = link->untried = NULL;
}

void link_close(struct link *link) {
    close_socket(link);
    forget_addresses(link);
    if (link->handshake) sodium_memzero(link->handshake, sizeof *link->handshake);
    free(link->handshake);
    framer_free(&link->framer);
    buffer_free(&link->input);
    buffer_free(&link->output);
    sodium_memzero(&link->channel, sizeof link->channel);
    *link = (struct link){.fd = -1, .serial = link->serial};
}

void link_abandon(struct link *link) {
    fail(link, 0, "asked to reconnect");
}

static bool write_handshake(struct link *link) {
    uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
    size_t size = noise_handshake_write(link->handshake, message);
    frame_write_header(buffer_extend(&link->output, FRAME_HEADER_BYTES), size);
    buffer_append(&link->output, message, size);
    return size > 0;
}

bool link_trust(struct link *link) {
    if (!write_handshake(link)) return false;
    noise_handshake_finish(link->handshake, &link->channel);
    free(link->handshake);
    link->handshake = NULL;
    link->stage = LINK_OPEN;
    return true;
}

void link_send(struct link *link, const uint8_t *plaintext, size_t size) {
    noise_seal(&link->channel, plaintext, size,
               buffer_extend(&link->output, FRAME_HEADER_BYTES + size + NOISE_TAG_BYTES));
    link->sent_ms = lib_now_ms();
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR;
}

void link_flush(struct link *link) {
    if (link->output.size == 0) return;
    ssize_t sent = send(link->fd, link->output.data, link->output.size, MSG_NOSIGNAL);
    if (sent < 0 && would_block()) return;
    /* Reading finds the failure too, and first gets any Goodbye that explains it. */
    buffer_consume(&link->output, sent < 0 ? link->output.size : (size_t)sent);
    if (link->output.size == 0) buffer_free(&link->output);
}

short link_poll_events(const struct link *link) {
    if (link->stage == LINK_DIALLING) return POLLOUT;
    return link->output.size ? POLLIN | POLLOUT : POLLIN;
}

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t give_up_ms(const struct link *link) {
    if (link->stage == LINK_LOOKING_UP) return link->heard_ms + LOOKUP_MS;
    if (link->stage != LINK_DIALLING) return link->heard_ms + SILENCE_MS;
    return link->heard_ms + (link->untried ? NEXT_ADDRESS_MS : DIAL_MS);
}

static int64_t heartbeat_ms(const struct link *link) {
    if (link->stage != LINK_OPEN) return INT64_MAX;
    return (link->probed ? link->sent_ms : earlier(link->sent_ms, link->heard_ms)) + HEARTBEAT_MS;
}

int64_t link_deadline_ms(const struct link *link) {
    if (link->reason || link->input.size > 0) return 0;
    return earlier(give_up_ms(link), heartbeat_ms(link));
}

static void finish_looking_up(struct link *link) {
    struct lookup_answer answer = {.reason = "the lookup of its name took too long"};
    if (!lookup_take(link->lookup, &answer) && lib_now_ms() < give_up_ms(link)) return;
    if (answer.addresses)
        dial_addresses(link, answer.addresses);
    else
        fail(link, answer.cause, answer.reason);
}

static void finish_dialling(struct link *link) {
    int cause = ETIMEDOUT;
    socklen_t size = sizeof cause;
    if (poll(&(struct pollfd){.fd = link->fd, .events = POLLOUT}, 1, 0) > 0)
        getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &cause, &size);
    else if (lib_now_ms() < give_up_ms(link))
        return;
    if (cause) {
        dial_next_address(link, cause);
        return;
    }
    forget_addresses(link);
    link->stage = LINK_SHAKING;
    link->heard_ms = lib_now_ms();
    write_handshake(link);
    link_flush(link);
}

static void read_ahead(struct link *link, int64_t now_ms) {
    uint8_t bytes[READ_BYTES];
    ssize_t size = READ_BYTES;
    while (size == READ_BYTES && link->input.size < MAX_INPUT_BYTES) {
        size = recv(link->fd, bytes, sizeof bytes, 0);
        if (size == 0 || (size < 0 && !would_block()))
            fail(link, size ? errno : 0, "the server closed the connection");
        if (size <= 0) return;
        buffer_append(&link->input, bytes, (size_t)size);
        link->heard_ms = now_ms;
        link->probed = false;
    }
}

static void converse(struct link *link) {
    int64_t now_ms = lib_now_ms();
    read_ahead(link, now_ms);
    if (link->reason) return;
    if (now_ms >= give_up_ms(link)) {
        fail(link, 0, "the server stopped answering");
        return;
    }
    if (now_ms >= heartbeat_ms(link)) {
        link_send(link, NULL, 0);
        link->probed = true;
    }
    link_flush(link);
}

void link_process(struct link *link) {
    if (link->stage == LINK_DOWN || link->reason) return;
    if (link->stage == LINK_LOOKING_UP)
        finish_looking_up(link);
    else if (link->stage == LINK_DIALLING)
        finish_dialling(link);
    else
        converse(link);
}

static enum link_news understand(struct link *link, struct bytes *frame) {
    if (link->stage == LINK_TURNED_AWAY) return LINK_REFUSAL;
    /* A refusal may answer the last frame of the handshake, when the link already counts as open.
     */
    if (frame->size == 0) {
        link->stage = LINK_TURNED_AWAY;
        return LINK_NOTHING;
    }
    if (link->stage == LINK_OPEN) {
        if (!noise_open(&link->channel, frame)) return LINK_GARBLED;
        return frame->size ? LINK_MESSAGE : LINK_NOTHING;
    }
    if (!noise_handshake_read(link->handshake, *frame)) return LINK_GARBLED;
    *frame = (struct bytes){link->handshake->peer_key, NOISE_KEY_BYTES};
    return LINK_SERVER_KEY;
}

enum link_news link_next(struct link *link, struct bytes *frame) {
    while (link->input.size > 0) {
        struct bytes rest = {link->input.data + link->input_taken,
                             link->input.size - link->input_taken};
        size_t limit = link->stage == LINK_SHAKING ? NOISE_MAX_HANDSHAKE_BYTES : FRAME_MAX_BYTES;
        enum frame_status status = frame_next(&link->framer, limit, &rest, frame);
        link->input_taken = link->input.size - rest.size;
        if (status == FRAME_TOO_BIG) return LINK_GARBLED;
        if (status == FRAME_NEED_MORE) break;
        enum link_news news = understand(link, frame);
        if (news != LINK_NOTHING) return news;
    }
    buffer_free(&link->input);
    link->input_taken = 0;
    return link->reason ? LINK_LOST : LINK_NOTHING;
}

const char *link_failure(const struct link *link) {
    return link->cause ? strerror(link->cause) : link->reason;
}
