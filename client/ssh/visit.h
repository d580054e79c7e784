/* One ssh connection, in a process of its own. It may run one command at a time. Only the requests
 * that have a callback in visit.c are granted: libssh refuses the rest. */
#ifndef MEADOW_SSH_VISIT_H
#define MEADOW_SSH_VISIT_H

#include "gateway.h"
#include "origin.h"

/* Returns when the connection is over, and its client gone. SIGTERM must be blocked, and ends it
 * early. If no command starts in time, SIGALRM ends the process. */
void visit_serve(const struct gateway *gateway, const struct origin *origin, int fd);

#endif
