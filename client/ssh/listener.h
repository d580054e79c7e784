/* Accepts connections, and gives each a process. It reads nothing that a visitor sends. */
#ifndef MEADOW_SSH_LISTENER_H
#define MEADOW_SSH_LISTENER_H

#include "gateway.h"
#include "host_port.h"

/* Takes the socket that systemd passed, or else listens on `address`. -1 on failure. */
int listener_open(const struct host_port *address, char error[MEADOW_ERROR_SIZE]);
/* Prints "listening on HOST:PORT". After SIGTERM or SIGINT, returns once every visit has ended. */
void listener_run(const struct gateway *gateway, int fd);

#endif
