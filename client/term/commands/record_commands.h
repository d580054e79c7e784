/* What `export` and `replay` do. */
#ifndef MEADOW_RECORD_COMMANDS_H
#define MEADOW_RECORD_COMMANDS_H

#include "commands.h"

void record_fetch(struct session *session, const struct invocation *given);
void record_print(struct session *session, const meadow_event *reply);
void record_open_replay(struct session *session, const struct invocation *given);
/* Takes the record, and for a Lua game then each page of its views. */
void record_take_replay(struct session *session, const meadow_event *reply);

#endif
