/* One client's Noise channel, between its socket and its session in the core. */
#ifndef MEADOW_CONNECTION_H
#define MEADOW_CONNECTION_H

#include "engine.h"
#include "noise.h"
#include "settings.h"
#include "socket.h"
#include "websocket.h"

/* What the connections share. */
struct connections {
    struct engine *engine;
    const struct net_settings *settings;
    struct connection *signing_in, *signed_in; /* Oldest first. */
    size_t signing_in_count;
    struct websocket_codec codec;
    uint8_t output[FRAME_HEADER_BYTES + FRAME_MAX_BYTES];
};

struct connection {
    struct connections *all;
    struct socket *socket;
    struct session *session;     /* NULL until it is admitted. */
    struct handshake *handshake; /* NULL unless that is under way. */
    struct fair_turn *turn;      /* NULL unless it waits to shake hands or be timed out. */
    struct noise_channel channel;
    struct framer framer;
    struct websocket websocket;
    uint32_t opened_tick, heard_tick;
    bool is_websocket, secure, signed_in;
    struct connection *prev, *next;
};

struct connection *connection_open(struct connections *all, struct socket *socket);
/* Gives the connection a session, as its socket's address, or else refuses it. */
bool connection_admit(struct connection *connection);
/* Takes bytes that came on a secure connection. They need not be whole frames. */
void connection_receive(struct connection *connection, struct bytes input);
/* Replaces what came on a WebSocket with the bytes that it carries. Returns 0, or else the status
 * to pass to connection_end_websocket once they have been taken. */
uint16_t connection_unwrap(struct connection *connection, struct bytes *input);
void connection_end_websocket(struct connection *connection, uint16_t status);
/* Every byte of the channel leaves through here. Returns as socket_write. */
bool connection_write(struct connection *connection, const uint8_t *bytes, size_t size);
/* Says why, as far as the state of the handshake allows, and closes. `code` is static. */
void connection_refuse(struct connection *connection, const char *code, const char *message,
                       bool come_back);
/* Call once the socket has closed. */
void connection_free(struct connection *connection);

#endif
