/* One connection to a server: dialling, the handshake, heartbeats and encrypted frames. Bytes are
 * read ahead and only understood in connection_next, so what came before a failure is still
 * delivered. */
#ifndef MEADOW_LIB_CONNECTION_H
#define MEADOW_LIB_CONNECTION_H

#include "meadow.h"
#include "noise.h"

enum { CONNECTION_MAX_PLAINTEXT_BYTES = 2048 - NOISE_TAG_BYTES };

enum connection_stage {
    CONNECTION_DOWN,
    CONNECTION_LOOKING_UP, /* `fd` is the lookup's. */
    CONNECTION_DIALLING,
    CONNECTION_SHAKING,
    CONNECTION_TURNED_AWAY, /* A refusal is announced, and comes in the next frame. */
    CONNECTION_OPEN,
};

/* MEADOW_SETTING_SOURCE and MEADOW_SETTING_PROXY_HEADER. Either may be NULL. */
struct route {
    char *source, *header;
};

/* Starts zeroed, but for an `fd` of -1. */
struct connection {
    int fd;
    uint32_t serial; /* Counts sockets. */
    enum connection_stage stage;
    int cause;          /* Why the connection failed: an errno, or 0 to use `reason`. */
    const char *reason; /* Static. NULL while the connection is sound. */
    const struct route *route;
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

enum connection_news {
    CONNECTION_NOTHING,
    CONNECTION_SERVER_KEY, /* The frame is the key that the server proved. Trust it, or close. */
    CONNECTION_MESSAGE,    /* The frame is an Envelope. */
    CONNECTION_REFUSAL,    /* The frame is a Goodbye that anyone could have written. */
    CONNECTION_GARBLED,    /* The peer does not follow the protocol. */
    CONNECTION_LOST,       /* connection_failure says why. */
};

/* `route` and `keypair` must outlive the connection. A failure comes from connection_next. */
void connection_dial(struct connection *connection, const char *server, const struct route *route,
                     const struct noise_keypair *keypair);
void connection_hang_up(struct connection *connection);
/* Makes the connection fail, once what it has already read is delivered. */
void connection_abandon(struct connection *connection);
/* Sends our own key, and opens the channel. False if the handshake fails. */
bool connection_trust(struct connection *connection);

/* Queues a frame on an open connection, until connection_flush. */
void connection_send(struct connection *connection, const uint8_t *plaintext, size_t size);
void connection_flush(struct connection *connection);

short connection_poll_events(const struct connection *connection);
/* When connection_process or connection_next next has work, whatever the socket does. */
int64_t connection_deadline_ms(const struct connection *connection);
void connection_process(struct connection *connection);
/* The frame is valid until the next call on the connection. */
enum connection_news connection_next(struct connection *connection, struct bytes *frame);
const char *connection_failure(const struct connection *connection);

#endif
