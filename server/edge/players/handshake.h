/* Makes a connection secure: reads a load balancer's PROXY header if it has yet to be admitted, and
 * runs the Noise handshake. Only a few run in each pass, so a storm of them cannot stall games. */
#ifndef MEADOW_HANDSHAKE_H
#define MEADOW_HANDSHAKE_H

#include "connection.h"

/* Starts zeroed but for `key`. */
struct handshakes {
    const struct noise_keypair *key;
    struct handshake *queue; /* Those with input. */
};

void handshake_start(struct handshakes *all, struct connection *connection);
/* Keeps the input until the handshake's turn. */
void handshake_receive(struct handshake *handshake, struct bytes input);
/* Runs a few. Returns whether more wait. */
bool handshakes_advance(struct handshakes *all);
/* For one whose connection has closed. One that succeeds frees itself. */
void handshake_free(struct handshake *handshake);

#endif
