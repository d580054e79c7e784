/* No one gets a game with someone whom they block, or who blocks them. */
#ifndef MEADOW_BARRIERS_H
#define MEADOW_BARRIERS_H

#include "call.h"

/* Call before the caller sits down in `call->room`, or with `eager` asks for its next game. If it
 * returns false it has refused, or the request waits for the store and starts again at `retry`. */
bool call_passes_blocks(struct call *call, bool eager, call_step *retry);

#endif
