/* Opens listening TCP sockets. */
#ifndef MEADOW_LISTEN_H
#define MEADOW_LISTEN_H

#include "address.h"

/* Returns a non-blocking socket that listens on HOST:PORT, or logs one line and returns -1. `flag`
 * is the option that the line tells the operator to change. */
int listen_on(const char *address, const char *flag);
/* The address that a socket is bound to, with its real port. */
void listen_address(int descriptor, char text[ADDRESS_TEXT_SIZE]);
uint16_t listen_port(int descriptor);

#endif
