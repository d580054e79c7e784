/* What the nodes of a cluster share besides play: the server's key, and operators' commands, which
 * travel this way so that they arrive while NATS is away. PostgreSQL only. */
#ifndef MEADOW_CLUSTER_TABLES_H
#define MEADOW_CLUSTER_TABLES_H

#include "work.h"

/* Stores the key, or replaces it with the one already there and returns false. */
bool table_share_key(struct sql *sql, uint8_t secret[BATCH_KEY_BYTES]);
void table_share_command(struct work *work, const Meadow__AdminCommand *command);
/* Gives other nodes' commands that are numbered above `seen`. Returns the last number read. */
int64_t table_read_commands(struct work *work, int64_t seen, struct op_membership *membership);

#endif
