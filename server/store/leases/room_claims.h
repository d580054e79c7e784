/* Loading or creating a room claims it for this node and raises its epoch, which fences any earlier
 * holder. */
#ifndef MEADOW_ROOM_CLAIMS_H
#define MEADOW_ROOM_CLAIMS_H

#include "lease.h"

/* Call before a batch's operations. */
void claims_lock_names(struct work *work);
/* Runs the OP_LOAD_ROOM at `first` and some that follow it. Returns the last that it ran. */
struct op *claims_load_rooms(const struct lease *lease, struct work *work, struct op *first);
void claims_create_room(const struct lease *lease, struct work *work, struct op *op);

#endif
