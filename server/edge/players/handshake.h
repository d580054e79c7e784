/* Makes a connection secure: reads a load balancer's PROXY header if it has yet to be admitted, and
 * runs the Noise handshake. */
#ifndef MEADOW_HANDSHAKE_H
#define MEADOW_HANDSHAKE_H

#include "connection.h"

void handshake_start(struct connection *connection, const struct noise_keypair *key);
/* Keeps the input. Returns whether it needs handshake_advance, before which it must get no more. */
bool handshake_receive(struct handshake *handshake, struct bytes input);
/* Whether the server has answered the first message. */
bool handshake_is_halfway(const struct handshake *handshake);
/* Costs up to three curve multiplications. */
void handshake_advance(struct handshake *handshake);
/* For one whose connection has closed. One that succeeds frees itself. */
void handshake_free(struct handshake *handshake);

#endif
