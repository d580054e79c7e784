/* The `run` of each command that has a `listing`. */
#ifndef MEADOW_LIST_COMMANDS_H
#define MEADOW_LIST_COMMANDS_H

#include "commands.h"

void list_now(struct session *session, const struct invocation *given);
/* Once it is the user's move in any game. */
void list_on_turn(struct session *session, const struct invocation *given);

#endif
