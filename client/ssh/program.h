/* The `meadow` that runs for a visitor. It gets no shell, and nothing of the gateway's environment.
 */
#ifndef MEADOW_SSH_PROGRAM_H
#define MEADOW_SSH_PROGRAM_H

#include "account.h"

#include <sys/ioctl.h>
#include <sys/types.h>

struct terminal {
    char type[64]; /* Empty if the visitor asked for no terminal. */
    struct winsize size;
};

/* A type that this machine does not know becomes the one that nearly all terminals follow. */
void terminal_set_type(struct terminal *terminal, const char *type);
/* Keeps the size within what bounds the client's memory. */
void terminal_set_size(struct terminal *terminal, int columns, int rows);

struct program {
    pid_t pid; /* 0 if none has started. */
    /* Its standard streams, which do not block. Each is -1 once closed. With a terminal, the first
     * two are its master, and there is no third. */
    int streams[3];
};

/* `command` is split into words as a typed line is. False if the machine lacks the means. */
bool program_start(struct program *program, const struct account *account,
                   const struct terminal *terminal, const char *command);
void program_close_stream(struct program *program, int stream);
/* Closes the streams and waits for it, killing it if it lingers. Returns its exit status, as a
 * shell would give it. */
int program_finish(struct program *program);

#endif
