/* Runs another of Meadow's programs, which never outlives this one. */
#ifndef MEADOW_CHILD_H
#define MEADOW_CHILD_H

#include "meadow.h"

#include <sys/types.h>

/* `words` end with NULL. The first is the name of a program beside this one, or else on the PATH.
 * With `output`, the child writes both its streams to that file, and is out of reach of the
 * terminal and of the settings that the environment has for a real server. Without, it shares this
 * program's streams. Returns 0 with `error` filled if it cannot be run. */
pid_t child_start(const char *const words[], const char *output, char error[MEADOW_ERROR_SIZE]);
/* Returns its exit status, as a shell gives it. */
int child_wait(pid_t child);
/* Asks it to end, and waits. Takes 0 for no child, and leaves 0. */
void child_stop(pid_t *child);

#endif
