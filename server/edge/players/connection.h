/* One client's socket. Private to this folder. */
#ifndef MEADOW_CONNECTION_H
#define MEADOW_CONNECTION_H

#include "origins.h"
#include "players.h"

enum { READ_BYTES = 16 * 1024 };

struct connection {
    uv_tcp_t tcp;
    struct net *net;
    struct session *session;
    struct origin *origin;
    struct noise_channel channel;
    struct framer framer;
    struct opening *opening; /* NULL once signed in. */
    uint32_t heard_tick, backlog_bytes;
    bool secure, paused;
    struct connection *prev, *next, *prev_paused, *next_paused;
};

/* What a connection needs only until it has signed in. */
struct opening {
    struct connection *connection;
    struct noise_handshake handshake;
    struct buffer unread; /* What has arrived while it waits its turn at the handshake. */
    uint32_t started_tick;
    uint8_t address[16]; /* A load balancer's, while the connection has no session. */
    struct opening *prev, *next, *prev_queued, *next_queued;
};

struct net {
    struct engine *engine;
    const struct net_settings *settings;
    const struct noise_keypair *key;
    size_t max_descriptors;
    struct net_stats stats;
    uv_tcp_t listener;
    uv_timer_t sweep;
    struct engine_hook hook;
    /* Seconds in which the server was reading. Its own stalls do not count against a client. */
    uint32_t tick;
    struct connection *connections, *paused;
    struct origin *origins;
    struct opening *openings, *handshake_queue;
    uint8_t input[READ_BYTES];
    uint8_t output[FRAME_HEADER_BYTES + FRAME_MAX_BYTES];
};

/* connection.c */
extern const struct transport connection_link;
void connection_start_reading(struct connection *connection);
/* Takes the frames of a secure connection. */
void connection_take_frames(struct connection *connection, struct bytes input);
/* Returns false if the bytes had to be queued, or the connection closed. */
bool connection_write(struct connection *connection, const uint8_t *bytes, size_t size);
/* Says why, as far as the state of the handshake allows, and closes. `code` is static. */
void connection_refuse(struct connection *connection, const char *code, const char *message,
                       bool come_back);
void connection_close(struct connection *connection);
bool connection_is_closing(const struct connection *connection);

/* net.c */
/* Gives the connection a session, or refuses it. */
bool connection_admit(struct connection *connection, const uint8_t address[16]);

/* opening.c */
void opening_start(struct connection *connection, const uint8_t address[16]);
void opening_queue_input(struct opening *opening, struct bytes input);
/* Runs a few handshakes, so that a storm of logins cannot stall games. True if more wait. */
bool openings_advance(struct net *net);
void opening_end(struct connection *connection);

#endif
