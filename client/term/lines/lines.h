/* Runs a session a line at a time, for --plain and --json. */
#ifndef MEADOW_LINES_H
#define MEADOW_LINES_H

#include "session.h"

extern const struct front plain_front, json_front;

/* Returns when the session is done, the input has ended or the output is closed. */
void lines_run(struct session *session, bool reads_input);
/* Writes to stdout at once, as it is. Output that fails ends the session. */
void lines_write(struct session *session, const char *text);

#endif
