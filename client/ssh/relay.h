/* Carries bytes between an ssh channel and a program's streams. Neither side is read while the
 * other is full, so a slow one holds the other back. Nothing here blocks. */
#ifndef MEADOW_SSH_RELAY_H
#define MEADOW_SSH_RELAY_H

#include "program.h"

#include <poll.h>

/* Starts zeroed. */
struct relay {
    ssh_channel channel;
    struct program program;
    struct buffer unsent[3]; /* To or from each of the program's streams. */
};

/* Moves what can be moved, and fills in what to wait for beside the ssh socket. False if the
 * channel has failed, or its peer sends more than it was allowed. */
bool relay_advance(struct relay *relay, struct pollfd streams[3]);
/* Whether the program has ended its output, and all of it has gone to the channel. */
bool relay_is_drained(const struct relay *relay);
/* The program must have finished. Leaves the relay zeroed. */
void relay_free(struct relay *relay);

#endif
