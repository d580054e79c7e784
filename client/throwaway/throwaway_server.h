/* A meadowd of this program's own, on loopback, in a folder that is deleted with it. */
#ifndef MEADOW_THROWAWAY_SERVER_H
#define MEADOW_THROWAWAY_SERVER_H

#include "child.h"

#include <limits.h>
#include <stdio.h>

enum { THROWAWAY_ADDRESS_SIZE = 300, THROWAWAY_LINE_SIZE = 2048 };

/* Starts zeroed. */
struct throwaway_server {
    char folder[PATH_MAX];
    char address[THROWAWAY_ADDRESS_SIZE], web_url[THROWAWAY_ADDRESS_SIZE];
    pid_t process, sweeper;
    int sweeper_pipe;
    bool web_play;
    FILE *log;
};

struct throwaway_wishes {
    const char *http;    /* HOST:PORT, or NULL. */
    const char *setting; /* SECTION.KEY=VALUE, or NULL. */
    bool web_play;
    bool in_memory; /* Unless TMPDIR is set. No move then waits for a disk. */
};

/* Close the server whether or not this succeeds. */
bool throwaway_open_with(struct throwaway_server *server, const struct throwaway_wishes *wishes,
                         char error[MEADOW_ERROR_SIZE]);
/* Likewise, for browsers to play at `http`. */
bool throwaway_open(struct throwaway_server *server, const char *http,
                    char error[MEADOW_ERROR_SIZE]);
void throwaway_close(struct throwaway_server *server);

/* The path of a file in the folder. Returns `path`. */
char *throwaway_path(const struct throwaway_server *server, const char *name, char path[PATH_MAX]);
/* Hosts `text` in place of what the file `name` last held. The name ends in .lua. */
bool throwaway_host_rules(struct throwaway_server *server, const char *name, const char *text,
                          char error[MEADOW_ERROR_SIZE]);
/* Runs a command of meadowctl, whose `argument` may be NULL. `answer` gets the first line that it
 * prints, or why it failed. */
bool throwaway_command(const struct throwaway_server *server, const char *command,
                       const char *argument, char answer[MEADOW_ERROR_SIZE]);
/* The next warning or error that the server has logged. False if there is none for now. */
bool throwaway_next_warning(struct throwaway_server *server, char warning[THROWAWAY_LINE_SIZE]);
bool throwaway_is_running(struct throwaway_server *server);

#endif
