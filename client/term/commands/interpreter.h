/* Runs a session: gives it lines of input and the server's events, one at a time, and hands up the
 * news of each. A front end takes all the news, submits a line or waits, and goes round again. */
#ifndef MEADOW_INTERPRETER_H
#define MEADOW_INTERPRETER_H

#include "other_server.h"

#include <poll.h>

enum { INTERPRETER_MAX_POLLED = 3 };

/* Starts zeroed but for the first two. */
struct interpreter {
    struct session session;
    const struct invocation *startup; /* What the command line asks for. */
    const struct command *running;    /* That of the line in hand, or NULL for a move. */
    struct other_server other;
    bool heard; /* An event has come since a held move was last tried. */
};

/* Does whatever is due, until there is news. That lasts until the next call. NULL for none. */
const struct news *interpreter_next(struct interpreter *interpreter);
/* Runs a command or a move. Only once the news is taken, and while the session is not busy. */
void interpreter_submit(struct interpreter *interpreter, const char *line, size_t length);
/* Waits for a server, a timer, one of `others` or `timeout_ms` (-1 for no limit). */
void interpreter_wait(struct interpreter *interpreter, struct pollfd *others, size_t count,
                      int timeout_ms);

#endif
