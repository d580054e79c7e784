/* A listening socket. Accepts a few connections in each pass of the loop. */
#ifndef MEADOW_PORT_H
#define MEADOW_PORT_H

#include "socket.h"

/* Starts zeroed but for the first three. */
struct port {
    struct socket_group sockets;
    /* Gets the group's context. Must give the socket an owner. */
    void (*accepted)(void *context, struct socket *socket);
    /* Left alone, the kernel would queue megabytes for each client that stops reading. */
    int max_unsent_kernel_bytes;

    int listener;
    bool open, options_inherited;
    uv_poll_t poll;
    uv_timer_t retry;
};

/* Takes over a listener, or else logs why not and ends the process. */
void port_open(struct port *port, int listener);
/* Takes over a socket that another port accepted, as for socket_move. */
void port_adopt(struct port *port, struct socket *socket);
/* Accepts no more, and leaves its sockets open. Does nothing to a port that is not open. */
void port_close(struct port *port);
/* Call once its sockets have closed. */
void port_free(struct port *port);

#endif
