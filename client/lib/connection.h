/* One connection to a server: dialling, the handshake, heartbeats and encrypted frames. Bytes are
 * read ahead and only understood in link_next, so what came before a failure is still delivered. */
#ifndef MEADOW_LIB_LINK_H
#define MEADOW_LIB_LINK_H

#include "meadow.h"
#include "noise.h"

enum { LINK_MAX_PLAINTEXT_BYTES = 2048 - NOISE_TAG_BYTES };

enum link_stage {
    LINK_DOWN,
    LINK_LOOKING_UP, /* `fd` is the lookup's. */
    LINK_DIALLING,
    LINK_SHAKING,
    LINK_TURNED_AWAY, /* A refusal is announced, and comes in the next frame. */
    LINK_OPEN,
};

/* Starts zeroed, but for an `fd` of -1. */
struct link {
    int fd;
    uint32_t serial; /* Counts sockets. */
    enum link_stage stage;
    int cause;          /* Why the link failed: an errno, or 0 to use `reason`. */
    const char *reason; /* Static. NULL while the link is sound. */
    struct lookup *lookup;
    struct addrinfo *addresses, *untried;
    struct noise_handshake *handshake;
    struct noise_channel channel;
    struct framer framer;
    struct buffer input, output;
    size_t input_taken;
    int64_t heard_ms, sent_ms;
    bool probed; /* A heartbeat has gone out since the server was last heard. */
};

enum link_news {
    LINK_NOTHING,
    LINK_SERVER_KEY, /* The frame is the key that the server proved. Trust it, or close. */
    LINK_MESSAGE,    /* The frame is an Envelope. */
    LINK_REFUSAL,    /* The frame is a Goodbye that anyone could have written. */
    LINK_GARBLED,    /* The peer does not follow the protocol. */
    LINK_LOST,       /* link_failure says why. */
};

/* `keypair` must outlive the link. A failure comes from link_next. */
void link_dial(struct link *link, const char *server, const struct noise_keypair *keypair);
void link_close(struct link *link);
/* Makes the link fail, once what it has already read is delivered. */
void link_abandon(struct link *link);
/* Sends our own key, and opens the channel. False if the handshake fails. */
bool link_trust(struct link *link);

/* Queues a frame on an open link, until link_flush. */
void link_send(struct link *link, const uint8_t *plaintext, size_t size);
void link_flush(struct link *link);

short link_poll_events(const struct link *link);
/* When link_process or link_next next has work, whatever the socket does. */
int64_t link_deadline_ms(const struct link *link);
void link_process(struct link *link);
/* The frame is valid until the next call on the link. */
enum link_news link_next(struct link *link, struct bytes *frame);
const char *link_failure(const struct link *link);

#endif
