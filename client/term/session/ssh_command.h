/* The ssh commands that reach a server whose operator runs meadow-ssh. */
#ifndef MEADOW_SSH_COMMAND_H
#define MEADOW_SSH_COMMAND_H

#include "meadow.h"
#include "short_text.h"

/* Such as "ssh -t -p 2222 north@games.example.org", ready for a command to follow. Empty if no
 * gateway is known. */
struct short_text ssh_command(const meadow_client *client, const char *name);
/* The whole command that joins `room`, under the friend's login name. Empty unless the operator
 * gave the gateway's address. */
struct short_text ssh_invitation(const meadow_client *client, const meadow_room *room);

#endif
