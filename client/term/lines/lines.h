/* The front end that works a line at a time, for --plain and --json. */
#ifndef MEADOW_LINES_H
#define MEADOW_LINES_H

#include "interpreter.h"

/* Returns when the session is done, the input has ended or the output is closed. */
void lines_run(struct interpreter *interpreter, bool json, bool reads_input);

/* Each appends the lines that tell a piece of news, if it has any. */
void plain_output(const struct session *session, const struct news *news, struct buffer *out);
void json_output(const struct session *session, const struct news *news, struct buffer *out);

#endif
