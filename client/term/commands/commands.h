/* Everything that a user can ask for. Commands work on the command line and as typed lines; words
 * only as typed lines. Keys and clicks in the full-screen client stand for such lines. */
#ifndef MEADOW_COMMANDS_H
#define MEADOW_COMMANDS_H

#include "buffer.h"
#include "invocation.h"

/* Each ends with an entry that has no name. */
extern const struct command commands[], words[];

/* Ignores case. NULL if `table` has no such entry. */
const struct command *commands_find(const struct command *table, const char *name, size_t length);
/* Appends a line of help for each entry. */
void commands_describe(const struct command *table, struct buffer *text);
void commands_run(struct session *session, const struct call *call);
/* Runs a word, a command or a move. */
void commands_run_line(struct session *session, const char *line);
/* Plays a move in the session's room, or holds it until the player's turn. */
void words_move(struct session *session, const char *move);

#endif
