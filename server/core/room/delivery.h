/* Carries out an outbox, once its batch is on disk. */
#ifndef MEADOW_DELIVERY_H
#define MEADOW_DELIVERY_H

#include "room.h"

/* Sends and empties it. */
void deliver(struct core *core, struct buffer *outbox);
/* Marks the rooms in it that the commit refused. Their messages are dropped at delivery, and
 * whoever would have had one is hung up on, to come back and find what was really committed. */
void delivery_void_refused(struct core *core, const struct buffer *outbox);

#endif
