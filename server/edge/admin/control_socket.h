/* The Unix socket in a data directory, however long that directory's path is. */
#ifndef MEADOW_CONTROL_SOCKET_H
#define MEADOW_CONTROL_SOCKET_H

#include <stdbool.h>
#include <sys/types.h>

#define CONTROL_SOCKET_FILE "control.sock"
enum { CONTROL_MAX_COMMAND_BYTES = 4096 };

/* These return a descriptor, or -1 with errno set. */
/* Replaces any old socket, so hold the directory's lock. Only the owner can open the new one. */
int control_socket_listen(const char *directory);
int control_socket_connect(const char *directory);
void control_socket_remove(const char *directory);
bool control_socket_peer(int descriptor, uid_t *user);

#endif
