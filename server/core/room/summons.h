/* Tells a player's connections that are not in a room when it becomes their move there. */
#ifndef MEADOW_SUMMONS_H
#define MEADOW_SUMMONS_H

#include "room.h"

/* A bit for each seat whose person a contest is waiting for. */
uint8_t summons_due(const struct room *room);
/* Call after any change. Queues one for each such seat that is not yet in `room->summoned`. */
void summons_issue(struct core *core, struct room *room);
/* Carries out an OUTBOX_SUMMON. */
void summons_deliver(struct core *core, const struct outbox_entry *entry);
/* Sends the Envelope to the account's clients on this node, but for those in the room. */
void summons_tell_clients(struct core *core, const struct account *account, const char *room,
                          struct bytes event);

#endif
